#include "tools/driver/serve.h"

#include "capi/request.h"
#include "collector/description_reader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "tools/driver/commands.h"
#include "tools/driver/errors.h"
#include "tools/driver/files.h"

namespace tenure::driver {

absl::Status serveRequest() {
  auto input = llvm::MemoryBuffer::getSTDIN();
  std::optional<capi::Request> request = input ? capi::decode((*input)->getBuffer()) : std::nullopt;
  if (!request)
    return failureIn("tenure", "this driver is not of the release of the library that runs it");
  if (!request->description.empty()) {
    auto collector = registerDescription(request->description, capi::kDescriptionName);
    if (!collector) return failure(toString(collector.takeError()));
  }
  for (capi::Source &source : request->sources) {
    source.name = asPathArgument(source.name);
    request->arguments.push_back(source.name);
  }
  absl::StatusOr<Options> options = parseOptions(request->arguments);
  if (!options.ok()) return failureIn("tenure", options.status().message());
  if (options->inputs.size() != request->sources.size())
    return failureIn("tenure", "a flag lacks its value; write the two as one word, as in -DNAME");
  options->sources = std::move(request->sources);
  options->isForJit = request->isForJit;
  absl::Status status = execute(*options);
  return status.ok() ? print(capi::kSuccess) : status;
}

}  // namespace tenure::driver
