// A number is its digits and a space. A string or a list is its length, and then its contents.

#include "capi/request.h"

namespace tenure::capi {
namespace {

using llvm::StringRef;

struct Writer {
  void number(auto &value) { bytes += std::to_string(value) + " "; }
  void text(std::string &value) {
    size_t size = value.size();
    number(size);
    bytes += value;
  }

  std::string bytes;
};

struct Reader {
  template <typename Number>
  void number(Number &value) {
    size_t read = 0;
    failed |= bytes.consumeInteger(10, read) || !bytes.consume_front(" ");
    value = static_cast<Number>(failed ? 0 : read);
  }
  void text(std::string &value) {
    size_t size = 0;
    number(size);
    value = bytes.take_front(size);
    failed |= value.size() != size;
    bytes = bytes.substr(size);
  }

  StringRef bytes;
  bool failed = false;
};

void transferOptional(auto &stream, std::optional<std::string> &value) {
  bool isPresent = value.has_value();
  stream.number(isPresent);
  if (isPresent) stream.text(value ? *value : value.emplace());
}

void transferList(auto &stream, auto &list, auto transferOne) {
  size_t size = list.size();
  stream.number(size);
  list.resize(size);
  for (auto &each : list) transferOne(each);
}

// Writes the request or reads it. Returns false for one of another release.
bool transfer(auto &stream, Request &request) {
  std::string release = TENURE_RELEASE;
  stream.text(release);
  if (release != TENURE_RELEASE) return false;
  transferList(stream, request.arguments, [&](std::string &word) { stream.text(word); });
  transferList(stream, request.sources, [&](Source &source) {
    stream.text(source.name);
    transferOptional(stream, source.contents);
    transferList(stream, source.marks, [&](Mark &mark) {
      stream.number(mark.kind);
      transferOptional(stream, mark.function);
    });
  });
  stream.text(request.description);
  stream.number(request.isForJit);
  return true;
}

}  // namespace

std::string encode(Request request) {
  Writer writer;
  transfer(writer, request);
  return std::move(writer.bytes);
}

std::optional<Request> decode(StringRef bytes) {
  Reader reader = {bytes};
  Request request;
  if (!transfer(reader, request) || reader.failed) return std::nullopt;
  return request;
}

}  // namespace tenure::capi

const char *tenure_release() { return TENURE_RELEASE; }
