// An unmarked slot of the heap, and the operations that read a header, need the start of an object.
// A pointer outside its object must stay in its function.
//
// Calls are followed by summaries: which parameters a function returns, and which of them it needs
// to be starts. So what one caller passes is never blamed on another.

#include "transforms/verify/interior.h"

#include "collector/flows.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr size_t kMaxOrigins = 32;
constexpr unsigned kMaxParameters = 64;
constexpr int64_t kResult = -1;

bool isScalarReference(const Value *value) {
  return value->getType()->isPointerTy() && isReference(value->getType());
}

// The definition that a call is certain to reach.
const Function *calleeOf(const Value *value) {
  const auto *call = dyn_cast<CallBase>(value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->hasGC() && !callee->isDeclaration() && !callee->isInterposable()
             ? callee
             : nullptr;
}

// The values that `value` is a choice among.
SmallVector<const Value *, 4> originsOf(const Value *value) {
  SmallSetVector<const Value *, 8> seen;
  SmallVector<const Value *, 4> origins;
  seen.insert(value);
  for (size_t i = 0; i < std::min(seen.size(), kMaxOrigins); ++i) {
    const Value *next = seen[i];
    const auto *offset = dyn_cast<GetElementPtrInst>(next);
    if (const auto *phi = dyn_cast<PHINode>(next)) {
      for (const Value *incoming : phi->incoming_values()) seen.insert(incoming);
    } else if (const auto *choice = dyn_cast<SelectInst>(next)) {
      seen.insert(choice->getTrueValue());
      seen.insert(choice->getFalseValue());
    } else if (isa<FreezeInst>(next) || (offset && offset->hasAllZeroIndices())) {
      seen.insert(cast<User>(next)->getOperand(0));
    } else {
      origins.push_back(next);
    }
  }
  return origins;
}

// A pointer as a base, a constant, and multiples of variables.
struct Offset {
  static std::optional<Offset> of(const Value *pointer, const DataLayout &layout) {
    if (!isa<GEPOperator>(pointer)) return std::nullopt;
    Offset offset = {baseOf(pointer)};
    for (; isa<GEPOperator>(pointer) && pointer != offset.base;
         pointer = cast<User>(pointer)->getOperand(0)) {
      if (!cast<GEPOperator>(pointer)->collectOffset(layout, 64, offset.variables, offset.constant))
        return std::nullopt;
    }
    return offset;
  }

  static bool subtracts(const std::pair<Value *, APInt> &term) {
    const auto *difference = dyn_cast<SubOperator>(term.first);
    const auto *from = difference ? dyn_cast<Constant>(difference->getOperand(0)) : nullptr;
    return term.second.isNegative() || (from && from->isNullValue());
  }

  bool isConstantNegative(uint64_t tagMask) const {
    return constant.isNegative() && (constant.getZExtValue() & ~tagMask) >> 47;
  }

  // An offset that sets only tag bits makes no interior pointer, and a negative one may lead back
  // to the start.
  bool isInterior(uint64_t tagMask, const DataLayout &layout) const {
    if (isConstantNegative(tagMask)) return false;
    return (constant.getZExtValue() & ~tagMask) != 0 || any_of(variables, [&](const auto &term) {
             KnownBits index = computeKnownBits(term.first, layout).sextOrTrunc(64);
             KnownBits product = KnownBits::mul(index, KnownBits::makeConstant(term.second));
             return !subtracts(term) && (~product.Zero.getZExtValue() & ~tagMask) != 0;
           });
  }

  bool isBackward(uint64_t tagMask) const {
    return all_of(variables, subtracts) &&
           (isConstantNegative(tagMask) || (constant.isZero() && !variables.empty()));
  }

  // For a base that is a new object.
  bool isPastEnd(uint64_t tagMask, const DataLayout &layout) const {
    Type *type = declaredTypeOf(*base);
    if (!type || !variables.empty() || !type->isSized() || type->isScalableTy()) return false;
    ObjectShape shape = shapeOf(type, false, layout);
    uint64_t size = shape.fixedSize;
    if (shape.element) {
      const auto *count = dyn_cast<ConstantInt>(cast<CallBase>(base)->getArgOperand(1));
      if (!count) return false;
      size = SaturatingMultiplyAdd<uint64_t>(count->getZExtValue(),
                                             layout.getTypeAllocSize(shape.element), size);
    }
    uint64_t distance = constant.getZExtValue() & ~tagMask;
    return distance >= kWordSize && distance - kWordSize >= size;
  }

  const Value *base;
  SmallMapVector<Value *, APInt, 4> variables = {};
  APInt constant = APInt(64, 0);
};

bool readsHeader(const Value &value) {
  return is_contained({Operation::kLayout, Operation::kLength, Operation::kWord},
                      operationOf(value));
}

// Tenure's own heaps take what the flow graph of a C or C++ file says.
bool hasFlowGraph(const Module &module) {
  return any_of(module.globals(), [](const GlobalVariable &global) {
    return global.getName().contains(kFlowsVariable);
  });
}

}  // namespace

InteriorChecker::InteriorChecker(const Module &module, const Description &collector,
                                 Reporter &reporter)
    : layout_(module.getDataLayout()),
      collector_(collector),
      reporter_(reporter),
      checksStores_(!collector.interiorPointersInHeap &&
                    (collector.bringsOwnHeap() || !hasFlowGraph(module))) {}

// Null for an instruction that only the scratch copy has.
const Value *InteriorChecker::originalOf(const Value *value) const {
  return isCopy_ ? reporter_.originals().lookup(value) : value;
}

unsigned InteriorChecker::nodeOf(const Value *owner, int64_t index) {
  auto [entry, isNew] = indices_.try_emplace({owner, index}, nodes_.size());
  if (isNew) nodes_.emplace_back();
  return entry->second;
}

// A marked slot is left out: a program may know when that holds the start of an object.
std::optional<unsigned> InteriorChecker::nodeOfGlobal(const Value *address, uint64_t offset) {
  if (!isa<GlobalVariable>(baseOf(address))) return std::nullopt;
  std::optional<Place> place = declaredPlace(address, layout_);
  if (!place || place->kindAt(offset, layout_) != SlotKind::kReference) return std::nullopt;
  return nodeOf(baseOf(address), static_cast<int64_t>(place->offset + offset));
}

void InteriorChecker::feed(const Value *value, unsigned node, uint64_t tagMask, bool followsCalls) {
  nodes_[node].function = function_;
  for (const Value *origin : originsOf(value)) {
    std::optional<unsigned> from;
    if (std::optional<Offset> offset = Offset::of(origin, layout_)) {
      // A pointer into a static object is outside the heap, but has no header before it either.
      bool isObject = !isa<Constant, IntToPtrInst>(offset->base) ||
                      (tagMask == 0 && isa<GlobalVariable>(offset->base));
      if (isObject && operationOf(*offset->base) != Operation::kTag && !nodes_[node].origin &&
          offset->isInterior(tagMask, layout_)) {
        const Value *made = isa<Instruction>(origin) ? originalOf(origin) : nullptr;
        nodes_[node].origin = made ? made : function_;
      }
    } else if (!followsCalls) {
      continue;
    } else if (const auto *parameter = dyn_cast<Argument>(origin)) {
      if (parameter->getArgNo() < kMaxParameters)
        nodes_[node].parameters |= uint64_t{1} << parameter->getArgNo();
    } else if (calleeOf(origin) && originalOf(origin)) {
      from = nodeOf(originalOf(origin), kResult);
    } else if (const auto *load = dyn_cast<LoadInst>(origin)) {
      from = nodeOfGlobal(load->getPointerOperand(), 0);
    }
    if (from) nodes_[*from].next.push_back(node);
  }
  changed_.push_back(node);
}

void InteriorChecker::require(const Instruction &use, const Value *value, uint64_t tagMask,
                              bool followsCalls) {
  const auto *original = dyn_cast_or_null<Instruction>(originalOf(&use));
  if (!original) return;
  nodes_.push_back({.use = original});
  feed(value, nodes_.size() - 1, tagMask, followsCalls);
}

// `part` is stored `offset` bytes after `address`.
void InteriorChecker::checkStore(const Instruction &store, const Value *part, const Value *address,
                                 std::optional<Place> place, uint64_t offset, size_t depth) {
  if (!holdsReferences(part->getType()) || depth == kMaxOrigins) return;
  if (const auto *insertion = dyn_cast<InsertValueInst>(part)) {
    if (!place) place = Place{part->getType(), 0, false};
    checkStore(store, insertion->getAggregateOperand(), address, place, offset, depth + 1);
    IRBuilder<> builder(store.getContext());
    SmallVector<Value *> path = {builder.getInt32(0)};
    for (unsigned index : insertion->indices()) path.push_back(builder.getInt32(index));
    return checkStore(store, insertion->getInsertedValueOperand(), address, place,
                      offset + layout_.getIndexedOffsetInType(part->getType(), path), depth + 1);
  }
  const Value *base = baseOf(address);
  if (!isScalarReference(part) || isa<AllocaInst>(base)) return;
  checkStray(store, part);
  uint64_t tagMask = collector_.tagging.tag_mask;
  if (std::optional<unsigned> global = nodeOfGlobal(address, offset)) {
    feed(part, *global, tagMask, true);
    nodes_[*global].function = nullptr;
    return;
  }
  if (!checksStores_ || !isReference(address->getType()) || isa<GlobalValue>(base)) return;
  SlotKind kind = place ? place->kindAt(offset, layout_) : SlotKind::kReference;
  // Where no type shows the slot, it may be one that the caller knows to be marked.
  if (kind != SlotKind::kInterior && !isWord(kind))
    require(store, part, tagMask, place.has_value());
}

void InteriorChecker::checkStray(const Instruction &use, const Value *pointer) {
  std::optional<Offset> offset = Offset::of(pointer, layout_);
  if (!offset) return;
  uint64_t tagMask = collector_.tagging.tag_mask;
  bool isBackward = offset->isBackward(tagMask);
  if (operationOf(*offset->base) == Operation::kAlloc) {
    if (isBackward || offset->isPastEnd(tagMask, layout_)) reportStray(&use, pointer);
  } else if (isBackward && calleeOf(offset->base)) {
    strays_.push_back({calleeOf(offset->base), originalOf(&use), originalOf(pointer)});
  }
}

void InteriorChecker::checkCall(const CallBase &call) {
  if (readsHeader(call)) return require(call, call.getArgOperand(0), 0, true);
  if (operationOf(call)) return;
  const Value *original = calleeOf(&call) ? originalOf(&call) : nullptr;
  if (original) calls_[calleeOf(&call)].push_back(original);
  for (const Use &argument : call.args()) {
    if (!isScalarReference(argument)) continue;
    if (classify(call) != CallKind::kLeaf) checkStray(call, argument);
    if (original)
      feed(argument, nodeOf(original, argument.getOperandNo()), collector_.tagging.tag_mask, true);
  }
}

void InteriorChecker::check(const Function &function) {
  isCopy_ = reporter_.originals().count(&function) != 0;
  function_ = originalOf(&function);
  bool isAllocator = true;
  for (const Instruction &each : instructions(function)) {
    if (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(each)) {
      bool isStore = isa<StoreInst>(each);
      const Value *value = each.getOperand(isStore ? 0 : each.getNumOperands() - 1);
      const Value *address = each.getOperand(isStore ? 1 : 0);
      if (!holdsReferences(value->getType())) continue;
      std::optional<Place> place = declaredPlace(address, layout_);
      checkStore(each, value, address, place ? place : addressedPlace(address, layout_), 0, 0);
    } else if (const auto *call = dyn_cast<CallBase>(&each)) {
      checkCall(*call);
    } else if (isa<ReturnInst>(each) && each.getNumOperands() != 0 &&
               isScalarReference(each.getOperand(0))) {
      const Value *result = each.getOperand(0);
      checkStray(each, result);
      unsigned node = nodeOf(function_, kResult);
      nodes_[node].isResult = true;
      feed(result, node, collector_.tagging.tag_mask, true);
      isAllocator &= isa<ConstantPointerNull>(result) || operationOf(*result) == Operation::kAlloc;
    }
  }
  if (isAllocator) allocators_.insert(function_);
}

void InteriorChecker::merge(unsigned from, unsigned to) {
  const Node &source = nodes_[from];
  Node &target = nodes_[to];
  uint64_t parameters = source.function == target.function ? source.parameters : 0;
  if ((target.origin || !source.origin) && !(parameters & ~target.parameters)) return;
  if (!target.origin) target.origin = source.origin;
  target.parameters |= parameters;
  changed_.push_back(to);
}

// A node changes once for each parameter and once for its origin, at most.
void InteriorChecker::propagate() {
  DenseSet<std::pair<const Value *, unsigned>> returned, required;
  DenseSet<const Value *> returnsInterior;
  while (!changed_.empty()) {
    unsigned index = changed_.pop_back_val();
    for (unsigned next : nodes_[index].next) merge(index, next);
    const Value *function = nodes_[index].function, *origin = nodes_[index].origin;
    const Instruction *use = nodes_[index].use;
    bool isResult = nodes_[index].isResult;
    if (!use && !isResult) continue;
    auto resultOf = [&](const Value *call) { return nodeOf(call, kResult); };
    if (isResult && origin && returnsInterior.insert(function).second) {
      for (unsigned result : map_to_vector(calls_[function], resultOf)) {
        if (!nodes_[result].origin) nodes_[result].origin = origin;
        changed_.push_back(result);
      }
    }
    for (uint64_t bits = nodes_[index].parameters; bits != 0; bits &= bits - 1) {
      unsigned parameter = countr_zero(bits);
      if (!(isResult ? returned : required).insert({function, parameter}).second) continue;
      for (const Value *call : calls_[function]) {
        unsigned argument = nodeOf(call, parameter);
        if (isResult) {
          unsigned result = resultOf(call);
          nodes_[result].function = nodes_[argument].function;
          nodes_[argument].next.push_back(result);
        } else {
          nodes_[argument].use = use;
        }
        changed_.push_back(argument);
      }
    }
  }
}

void InteriorChecker::finish() {
  for (const Stray &stray : strays_) {
    if (allocators_.contains(stray.callee)) reportStray(stray.use, stray.offset);
  }
  propagate();
  DenseSet<std::pair<const Value *, const Value *>> reported;
  for (const Node &node : nodes_) {
    if (node.use && node.origin && reported.insert({node.use, node.origin}).second)
      reportUse(*node.use, node.origin);
  }
}

void InteriorChecker::reportUse(const Instruction &use, const Value *origin) {
  Reporter::Note note = {origin, "it is made here"};
  reporter_.error(
      &use,
      readsHeader(use)
          ? "the length, the layout or the word of an object is read through a pointer into it; "
            "use the untagged reference to its start"
          : "an interior pointer is stored in a slot that is not marked for one; store the object "
            "and an offset, a !gc.box or a TENURE_INTERIOR, or, in LLVM IR, give the slot the type "
            "{ [0 x ptr addrspace(1)], ptr addrspace(1) } and address it through that",
      isa<Instruction>(origin) ? ArrayRef(note) : ArrayRef<Reporter::Note>());
}

void InteriorChecker::reportStray(const Value *use, const Value *offset) {
  reporter_.error(use,
                  "a pointer outside its object leaves the function, and the collector cannot find "
                  "the object from it; pass the reference, and add the offset where it is used",
                  {{offset, "it is made here"}});
}

}  // namespace tenure
