#include "tools/lsp/channel.h"

#include <string>

#include "llvm/Support/FormatVariadic.h"

namespace tenure {

namespace json = llvm::json;

Channel::Channel(int input, int output, lsp::JSONStreamStyle style, bool isPretty)
    : input_(fdopen(input, "r"), std::fclose),
      output_(fdopen(output, "w"), std::fclose),
      reader_(input_.get(), style),
      isPretty_(isPretty) {}

std::optional<json::Object> Channel::receive() {
  while (!hasEnded()) {
    std::string text;
    if (llvm::failed(reader_.readMessage(text))) continue;
    llvm::Expected<json::Value> message = json::parse(text);
    if (message && message->getAsObject()) return std::move(*message->getAsObject());
    lsp::Logger::error("bad message: {0}",
                       message ? "it is not an object" : llvm::toString(message.takeError()));
  }
  return std::nullopt;
}

void Channel::send(json::Object message) {
  std::string text = llvm::formatv(isPretty_ ? "{0:2}\n" : "{0}", json::Value(std::move(message)));
  std::fprintf(output_.get(), "Content-Length: %zu\r\n\r\n%s", text.size(), text.c_str());
  std::fflush(output_.get());
}

std::vector<json::Object> Channel::exchange(json::Object message) {
  // A notification may have no answer. A server must refuse this request, which marks the end.
  constexpr llvm::StringLiteral kEnd = "$/tenure/end";
  send(std::move(message));
  send(json::Object{{"jsonrpc", "2.0"}, {"id", kEnd}, {"method", kEnd}});
  std::vector<json::Object> answers;
  while (std::optional<json::Object> answer = receive()) {
    if (answer->getString("id") == kEnd) break;
    answers.push_back(*std::move(answer));
  }
  return answers;
}

}  // namespace tenure
