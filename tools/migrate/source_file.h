// A file of the program, and the edits to it.

#ifndef TENURE_TOOLS_MIGRATE_SOURCE_FILE_H_
#define TENURE_TOOLS_MIGRATE_SOURCE_FILE_H_

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace tenure::migrate {

class SourceFile;

// Bytes of a file as it was. It converts to false if there are none to edit.
struct Span {
  SourceFile *file = nullptr;
  unsigned begin = 0, end = 0;

  explicit operator bool() const { return file != nullptr; }
  bool operator==(const Span &) const = default;
  bool contains(const Span &other) const {
    return file && file == other.file && begin <= other.begin && other.end <= end;
  }
  llvm::StringRef text() const;
};

// New text, and spans of the old that stay, with their own edits.
using Replacement = std::vector<std::variant<std::string, Span>>;

class SourceFile {
 public:
  SourceFile(std::string path, llvm::StringRef text) : path(std::move(path)), text(text.str()) {}

  // The uses of a macro may ask for different edits of its body. `fallback` is then right for all.
  void replace(Span span, Replacement replacement, Replacement fallback = {});
  // This goes around any replacement of the same span.
  void wrap(Span span, std::string before, std::string after);

  bool isEdited() const { return !edits_.empty(); }

  // Bytes that have changed, in order.
  struct Change {
    unsigned begin, end;
    std::string text;
  };
  std::vector<Change> changes() const;
  std::string result() const;

  // Where the byte at `offset` is in the result, or the change that has replaced it.
  size_t offsetInResult(unsigned offset) const;

  llvm::StringRef newline() const { return text.find("\r\n") == std::string::npos ? "\n" : "\r\n"; }

  const std::string path;
  const std::string text;

 private:
  // In this order an edit comes before those inside it, and an insertion before what follows it.
  struct Key {
    unsigned begin;
    bool hasText;
    int negatedEnd;
    bool isInner;
    auto operator<=>(const Key &) const = default;
  };
  using Edits = std::map<Key, Replacement>;

  static Key keyOf(Span span, bool isInner);
  std::vector<Change> changesIn(Span span, const Key *outer) const;
  std::string apply(Span span, const Key *outer) const;

  Edits edits_;
};

inline llvm::StringRef Span::text() const { return llvm::StringRef(file->text).slice(begin, end); }

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_SOURCE_FILE_H_
