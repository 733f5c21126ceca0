// One end of a connection that speaks the Language Server Protocol.

#ifndef TENURE_TOOLS_LSP_CHANNEL_H_
#define TENURE_TOOLS_LSP_CHANNEL_H_

#include <cstdio>
#include <memory>
#include <optional>
#include <vector>

#include "bazel/llvm/lsp_versions.h"
#include "llvm/Support/JSON.h"

namespace tenure {

class Channel {
 public:
  // It closes both descriptors when it goes.
  Channel(int input, int output, lsp::JSONStreamStyle style = lsp::JSONStreamStyle::Standard,
          bool isPretty = false);

  // Logs and skips what is not a JSON object. Gives nothing at the end of the input.
  std::optional<llvm::json::Object> receive();

  void send(llvm::json::Object message);

  // Sends `message` to a server that handles one at a time, and gives all that it sends in return.
  std::vector<llvm::json::Object> exchange(llvm::json::Object message);

  // Whether the other end has gone.
  bool hasEnded() const { return reader_.isEndOfInput() || reader_.hasError(); }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> input_;
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> output_;
  lsp::JSONTransportInputOverFile reader_;
  bool isPretty_;
};

}  // namespace tenure

#endif  // TENURE_TOOLS_LSP_CHANNEL_H_
