// What the generators of code share: indented lines, fresh names, and the values in scope.

#ifndef TENURE_FUZZ_SUPPORT_CODE_WRITER_H_
#define TENURE_FUZZ_SUPPORT_CODE_WRITER_H_

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "fuzz/support/choices.h"

namespace tenure::fuzz {

// The name of an SSA value, or a constant.
using Name = std::string;

// In a format, $0 to $9 stand for the arguments.
class CodeWriter {
 public:
  explicit CodeWriter(Choices &choices) : choices(choices) {}

  template <typename... Arguments>
  void line(std::string_view format, const Arguments &...arguments) {
    absl::StrAppend(&text_, std::string(2 * depth, ' '), absl::Substitute(format, arguments...),
                    "\n");
  }

  template <typename... Arguments>
  Name define(std::string_view format, const Arguments &...arguments) {
    Name name = fresh("%v");
    line("$0 = $1", name, absl::Substitute(format, arguments...));
    return name;
  }

  Name fresh(std::string_view prefix) { return absl::StrCat(prefix, count_++); }
  std::string take() { return std::exchange(text_, ""); }

  Choices &choices;
  size_t depth = 0;

 private:
  std::string text_;
  int count_ = 0;
};

// The values that dominate the end of the text.
template <typename Kind>
class Pool {
 public:
  struct Entry {
    Kind kind;
    Name name;
  };

  // Values that are added during its life go out of scope with it.
  class Scope {
   public:
    explicit Scope(Pool &pool) : entries_(pool.entries_), size_(entries_.size()) {}
    ~Scope() { entries_.erase(entries_.begin() + size_, entries_.end()); }

   private:
    std::vector<Entry> &entries_;
    size_t size_;
  };

  Name add(const Kind &kind, Name name) {
    entries_.push_back({kind, name});
    return name;
  }

  // Empty if there is none.
  Name pick(const Kind &kind, Choices &choices) const {
    std::vector<const Name *> names;
    for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
      if (entry->kind == kind) names.push_back(&entry->name);
    }
    return names.empty() ? "" : *choices.among(names);
  }

  const std::vector<Entry> &entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_SUPPORT_CODE_WRITER_H_
