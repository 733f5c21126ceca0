// Compares the lines of two normal forms, apart from the numbers of metadata nodes. Where two lines
// agree, the nodes that they name are paired, and compared in the same way. No node may have two
// partners, so the graphs must have the same shape, cycles and sharing included.

#include "translate/compare.h"

#include "llvm/ADT/DenseSet.h"
#include "translate/compare/normal_form.h"

namespace tenure {
namespace {

using llvm::StringRef;
using Lines = llvm::ArrayRef<std::string>;

// A line, taken apart into the numbers of nodes and all else.
struct Shape {
  explicit Shape(StringRef line) {
    // A semicolon starts the normal form's notes, which name no nodes.
    for (bool isQuoted = false; !line.empty() && (isQuoted || line.front() != ';');) {
      char letter = line.front();
      line = line.drop_front();
      text += letter;
      isQuoted ^= letter == '"';
      size_t number = 0;
      if (!isQuoted && letter == '!' && !line.consumeInteger(10, number)) nodes.push_back(number);
    }
    text += line;
  }

  std::string text;
  llvm::SmallVector<size_t> nodes;
};

bool haveSameShape(StringRef before, StringRef after) {
  return Shape(before).text == Shape(after).text;
}

class Comparison {
 public:
  Comparison(Lines nodesBefore, Lines nodesAfter)
      : nodesBefore_(nodesBefore),
        nodesAfter_(nodesAfter),
        partnersAfter_(nodesBefore.size()),
        isPairedAfter_(nodesAfter.size()) {}

  // Lines that correspond are compared one by one. Otherwise all between the first and the last
  // difference is one.
  void compare(const std::string &where, Lines before, Lines after) {
    if (before.size() == after.size()) {
      for (auto [left, right] : llvm::zip(before, after)) compareLine(where, left, right);
      return;
    }
    while (!before.empty() && !after.empty() && haveSameShape(before.front(), after.front())) {
      compareLine(where, before.consume_front(), after.consume_front());
    }
    while (!before.empty() && !after.empty() && haveSameShape(before.back(), after.back())) {
      compareLine(where, before.consume_back(), after.consume_back());
    }
    differences_.push_back({where, before.vec(), after.vec()});
  }

  std::vector<Difference> take() { return std::move(differences_); }

 private:
  // Adds the nodes of two lines to those that are to be compared, if the lines agree.
  bool follow(StringRef before, StringRef after) {
    Shape left(before), right(after);
    if (left.text != right.text || left.nodes.size() != right.nodes.size()) return false;
    for (auto [first, second] : llvm::zip(left.nodes, right.nodes)) {
      pending_.emplace_back(first, second);
    }
    return true;
  }

  void compareLine(const std::string &where, const std::string &before, const std::string &after) {
    if (!follow(before, after)) differences_.push_back({where, {before}, {after}});
    while (!pending_.empty()) {
      auto [left, right] = pending_.pop_back_val();
      if (partnersAfter_[left] == right) continue;
      if (!partnersAfter_[left] && !isPairedAfter_[right]) {
        partnersAfter_[left] = right;
        isPairedAfter_[right] = true;
        if (follow(nodesBefore_[left], nodesAfter_[right])) continue;
      }
      if (!reported_.insert({left, right}).second) continue;
      differences_.push_back({where, {before, nodesBefore_[left]}, {after, nodesAfter_[right]}});
    }
  }

  Lines nodesBefore_, nodesAfter_;
  std::vector<std::optional<size_t>> partnersAfter_;
  std::vector<bool> isPairedAfter_;
  llvm::SmallVector<std::pair<size_t, size_t>> pending_;
  llvm::DenseSet<std::pair<size_t, size_t>> reported_;
  std::vector<Difference> differences_;
};

}  // namespace

llvm::raw_ostream &operator<<(llvm::raw_ostream &out, const Difference &difference) {
  out << "difference in " << difference.where << ":\n";
  for (llvm::StringRef line : difference.before) out << "  - " << line.ltrim() << "\n";
  for (llvm::StringRef line : difference.after) out << "  + " << line.ltrim() << "\n";
  return out;
}

std::vector<Difference> compareModules(const llvm::Module &before, const llvm::Module &after) {
  comparing::NormalForm left = comparing::normalFormOf(before);
  comparing::NormalForm right = comparing::normalFormOf(after);
  for (const auto &[name, lines] : right.entries) left.entries.try_emplace(name);
  Comparison comparison(left.nodes, right.nodes);
  for (const auto &[name, lines] : left.entries)
    comparison.compare(name, lines, right.entries[name]);
  return comparison.take();
}

}  // namespace tenure
