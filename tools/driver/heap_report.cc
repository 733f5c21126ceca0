#include "tools/driver/heap_report.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "tools/driver/errors.h"

namespace tenure::driver {
namespace {

using llvm::StringRef;

// Layouts of one name count as one type.
struct Type {
  StringRef name;
  uint64_t count = 0;
  uint64_t bytes = 0;
  size_t nearest = 0;  // The first of its objects.
};

// A root or an object.
struct Holder {
  const StringRef *name;
  size_t holder;  // Zero for a root.
  int64_t offset;
};

class Snapshot {
 public:
  absl::Status read(const std::string &path, StringRef text) {
    auto nextLine = [&] {
      auto [line, rest] = text.split('\n');
      text = rest;
      return line.rtrim('\r');
    };
    text.consume_front("\xef\xbb\xbf");
    StringRef version = nextLine();
    if (!version.consume_front("tenure-snapshot ")) {
      return failureIn(path,
                       "this is no snapshot; tenure_write_snapshot or TENURE_SNAPSHOT makes one");
    }
    if (version != "1") {
      return failureIn(path + ":1", "this snapshot is of version ", version.take_front(20).str(),
                       ", and this Tenure reads version 1");
    }
    for (size_t number = 2; !text.empty(); ++number) {
      StringRef line = nextLine();
      if (line == "end") return absl::OkStatus();
      if (!readRecord(line)) {
        return failureIn(absl::StrCat(path, ":", number),
                         "this record is damaged; write the snapshot again");
      }
    }
    return failureIn(path, "this snapshot is cut short; write it again");
  }

  // The largest first.
  std::vector<Type> types() const {
    std::vector<Type> sorted;
    for (const auto &[name, type] : byName_) {
      if (type.count != 0) sorted.push_back(type);
    }
    std::ranges::stable_sort(sorted, std::greater(), &Type::bytes);
    return sorted;
  }

  // A run of like steps, as along a list, takes one line.
  std::string pathTo(size_t object) const {
    std::vector<std::pair<std::string, uint64_t>> steps;
    for (; object != 0; object = holders_[object].holder) {
      const Holder &each = holders_[object];
      std::string step =
          absl::StrCat(each.holder == 0  ? ""
                       : each.offset < 0 ? "holds "
                                         : absl::StrCat("at offset ", each.offset, " holds "),
                       each.name->str());
      if (steps.empty() || steps.back().first != step) steps.emplace_back(step, 0);
      ++steps.back().second;
    }
    std::string text;
    for (const auto &[step, count] : llvm::reverse(steps)) {
      absl::StrAppend(&text, text.empty() ? "  " : "    ", step,
                      count > 1 ? absl::StrCat(" (", count, " times)") : "", "\n");
    }
    return text;
  }

 private:
  bool readRecord(StringRef line) {
    if (line.consume_front("type ")) {
      numbered_.push_back(&byName_.try_emplace(line, Type{line}).first->second);
      return true;
    }
    if (line.consume_front("root ")) {
      holders_.push_back({&*roots_.insert(line).first, 0, -1});
      return true;
    }
    auto take = [&](auto &number) {
      return line.consume_front(" ") && !line.consumeInteger(10, number);
    };
    uint64_t number = 0, bytes = 0, holder = 0;
    int64_t offset = 0;
    if (!line.consume_front("object") || !take(number) || !take(bytes) || !take(holder) ||
        !take(offset) || !line.empty() || number - 1 >= numbered_.size() ||
        holder - 1 >= holders_.size() - 1) {
      return false;
    }
    Type &type = *numbered_[number - 1];
    if (type.count++ == 0) type.nearest = holders_.size();
    type.bytes = llvm::SaturatingAdd(type.bytes, bytes);
    holders_.push_back({&type.name, holder, offset});
    return true;
  }

  std::map<StringRef, Type> byName_;
  std::vector<Type *> numbered_;
  std::set<StringRef> roots_;
  std::vector<Holder> holders_ = {{}};  // By their numbers, which start at 1.
};

}  // namespace

absl::StatusOr<std::string> reportHeap(const std::string &path, const std::string &typeName) {
  auto contents = llvm::MemoryBuffer::getFile(path);
  if (!contents) return failureIn(path, contents.getError().message());
  Snapshot snapshot;
  if (absl::Status status = snapshot.read(path, (*contents)->getBuffer()); !status.ok())
    return status;
  std::vector<Type> types = snapshot.types();
  auto chosen =
      typeName.empty() ? types.begin() : std::ranges::find(types, StringRef(typeName), &Type::name);
  if (!typeName.empty() && chosen == types.end()) {
    return failureIn(path, "no object of the type '", typeName,
                     "' is alive; without --type, this lists the types");
  }

  std::string text = absl::StrFormat("%14s %12s  type\n", "bytes", "count");
  Type total = {"in all"};
  auto addRow = [&](const Type &type) {
    absl::StrAppendFormat(&text, "%14d %12d  %s\n", type.bytes, type.count, type.name.str());
  };
  for (const Type &type : types) {
    addRow(type);
    total.count += type.count;
    total.bytes = llvm::SaturatingAdd(total.bytes, type.bytes);
  }
  addRow(total);
  if (chosen == types.end()) return text;
  return absl::StrCat(text, "\nWhat keeps one ", chosen->name.str(), " alive:\n",
                      snapshot.pathTo(chosen->nearest));
}

}  // namespace tenure::driver
