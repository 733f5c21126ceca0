#include "translate/limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr uint64_t kMaxNesting = 256;
// MLIR spells a struct out wherever it is used, so its text can grow exponentially.
constexpr uint64_t kMaxTypeSize = 1'000'000;

struct Measure {
  uint64_t depth = 1;
  uint64_t size = 1;
};

// Measures a graph with no cycles as the tree that it unfolds to, from the leaves up.
template <typename Node, typename Children>
Measure measure(Node root, DenseMap<Node, Measure> &known, Children childrenOf) {
  if (auto found = known.find(root); found != known.end()) return found->second;
  for (SmallVector<std::pair<Node, bool>> pending = {{root, false}}; !pending.empty();) {
    auto [node, isExpanded] = pending.pop_back_val();
    if (!isExpanded) {
      if (!known.try_emplace(node).second) continue;
      pending.emplace_back(node, true);
      for (Node child : childrenOf(node)) pending.emplace_back(child, false);
      continue;
    }
    Measure whole;
    for (Node child : childrenOf(node)) {
      Measure part = known.lookup(child);
      whole = {std::max(whole.depth, part.depth + 1), SaturatingAdd(whole.size, part.size)};
    }
    known[node] = whole;
  }
  return known.lookup(root);
}

class Checker {
 public:
  // The last limit that a check found exceeded, or empty.
  const std::string &problem() const { return problem_; }

  void check(Type *type) {
    Measure result = measure(type, types_, [](Type *each) { return each->subtypes(); });
    if (result.depth > kMaxNesting) {
      problem_ = ("a type nests more than " + Twine(kMaxNesting) + " deep").str();
    } else if (result.size > kMaxTypeSize) {
      problem_ = ("a type has more than " + Twine(kMaxTypeSize) + " parts, written out").str();
    }
  }

  void check(AttributeList attributes) {
    if (!lists_.insert(attributes).second) return;
    for (AttributeSet set : attributes) {
      for (Attribute attribute : set) {
        if (attribute.isTypeAttribute() && attribute.getValueAsType()) {
          check(attribute.getValueAsType());
        }
      }
    }
  }

  void checkOwnTypes(const User &user) {
    check(user.getType());
    if (const auto *step = dyn_cast<GEPOperator>(&user)) check(step->getSourceElementType());
    if (const auto *slot = dyn_cast<AllocaInst>(&user)) check(slot->getAllocatedType());
    if (const auto *global = dyn_cast<GlobalValue>(&user)) check(global->getValueType());
    if (const auto *function = dyn_cast<Function>(&user)) check(function->getAttributes());
    if (const auto *call = dyn_cast<CallBase>(&user)) check(call->getAttributes());
  }

  void check(const User &user) {
    checkOwnTypes(user);
    for (const Value *operand : user.operand_values()) {
      if (isa_and_present<ConstantData>(operand)) check(operand->getType());
      if (!isa_and_present<ConstantAggregate, ConstantExpr>(operand)) continue;
      auto partsOf = [&](const Value *constant) {
        SmallVector<const Value *> parts;
        if (!isa<ConstantAggregate, ConstantExpr>(constant)) return parts;
        checkOwnTypes(*cast<User>(constant));
        append_range(parts, cast<User>(constant)->operand_values());
        return parts;
      };
      if (measure(operand, constants_, partsOf).depth > kMaxNesting) {
        problem_ = ("a constant nests more than " + Twine(kMaxNesting) + " deep").str();
      }
    }
  }

 private:
  DenseMap<Type *, Measure> types_;
  DenseMap<const Value *, Measure> constants_;
  DenseSet<AttributeList> lists_;
  std::string problem_;
};

}  // namespace

Error checkTypeDefinitions(StringRef text) {
  StringMap<uint64_t> depths;
  for (StringRef line : split(text, '\n')) {
    if (!line.starts_with("%")) continue;
    auto [name, body] = line.drop_front().split(" = type ");
    // The typed pointers of old IR do not nest.
    if (body.empty() || body.contains('*')) continue;
    uint64_t depth = 0;
    for (StringRef member : drop_begin(split(body, '%'))) {
      depth =
          std::max(depth, depths.lookup(member.substr(0, member.find_first_of(",]>}")).rtrim()));
    }
    if (depth >= kMaxNesting) {
      return createStringError("the type '" + name + "' nests more than " + Twine(kMaxNesting) +
                               " deep");
    }
    depths[name] = depth + 1;
  }
  return Error::success();
}

Error checkLimits(const Module &module) {
  Checker checker;
  for (const GlobalValue &global : module.global_values()) {
    checker.check(global);
    if (const auto *function = dyn_cast<Function>(&global)) {
      for (const Instruction &instruction : instructions(*function)) checker.check(instruction);
    }
    if (!checker.problem().empty()) {
      return createStringError("in '" + global.getName() + "', " + checker.problem());
    }
  }
  return Error::success();
}

}  // namespace tenure
