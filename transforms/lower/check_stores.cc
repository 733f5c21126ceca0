// Checks the stores that may put a reference where the collector would not see it.
//
// - A store through a raw pointer is checked at run time, unless the module shows that the pointer
//   leads to a root. So is a copy or a returned record that is known to have references. It is not
//   refused here: a trace function may cover the memory, or a pin may hold the object.
// - A store into an object is checked if the object may come from an allocator that knows only its
//   size. It is refused if it is sure to run, and the object is sure to have no slot there.
//
// The checks are leaf calls, so they add no safepoint. The runtime cannot find the pins of a frame
// that is at a leaf call, so a store is left unchecked where its own function may hold one.

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/copies.h"
#include "transforms/analysis/locals.h"
#include "transforms/analysis/places.h"
#include "transforms/ir/aggregates.h"
#include "transforms/ir/coroutines.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/lower/origins.h"
#include "transforms/lower/store_checks.h"
#include "transforms/lower/untyped_objects.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr const char *kRemarkName = "tenure-check-stores";

// Keeps the search for a sure fault, and the code for one copy, short.
constexpr size_t kMaxDistance = 256;
constexpr size_t kMaxRuns = 4;

std::optional<ReferenceStore> asReferenceStore(Instruction &instruction) {
  auto operand = [&](unsigned index) { return instruction.getOperand(index); };
  ReferenceStore store = {&instruction, nullptr, nullptr, nullptr};
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (isa<StoreInst>(instruction)) {
    store = {&instruction, operand(1), operand(0), nullptr};
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    store = {&instruction, operand(0), operand(instruction.getNumOperands() - 1), nullptr};
  } else if (call && is_contained({Intrinsic::masked_store, Intrinsic::masked_scatter,
                                   Intrinsic::masked_compressstore},
                                  call->getIntrinsicID())) {
    store = {&instruction, operand(1), operand(0), operand(call->arg_size() - 1)};
  }
  if (!store.value || isa<Constant>(store.value) || referencePaths(store.value->getType()).empty())
    return std::nullopt;
  return store;
}

bool isCallTo(const Value &value, StringRef name) {
  const auto *call = dyn_cast<CallBase>(&value);
  return call && call->getCalledOperand()->getName() == name;
}

bool pinsArguments(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && classify(*call) == CallKind::kNative &&
         any_of(call->args(),
                [](const Use &argument) { return holdsReferences(argument->getType()); });
}

// The instructions within a scoped pin, and those after which a pin begins before any safepoint.
DenseSet<const Instruction *> findNearPins(Function &function) {
  DenseSet<const Instruction *> within, before;
  SmallVector<const Instruction *> pending;
  for (const CallBase *call : collect<CallBase>(function)) {
    bool isScoped = operationOf(*call) == Operation::kPin;
    if (isScoped || isCallTo(*call, "tenure_pin") || pinsArguments(*call)) pending.push_back(call);
    if (!isScoped) continue;
    DenseSet<const Instruction *> seen;
    for (SmallVector<const Instruction *> ahead = {call}; !ahead.empty();) {
      const Instruction *next = ahead.pop_back_val();
      bool ends =
          operationOf(*next) == Operation::kUnpin && next->getOperand(0) == call->getOperand(0);
      if (ends || !seen.insert(next).second) continue;
      within.insert(next);
      if (!next->isTerminator()) ahead.push_back(next->getNextNode());
      if (!next->isTerminator()) continue;
      for (const BasicBlock *block : successors(next)) ahead.push_back(&block->front());
    }
  }
  auto add = [&](const Instruction *earlier) {
    if (!isSafepoint(*earlier) && before.insert(earlier).second) pending.push_back(earlier);
  };
  while (!pending.empty()) {
    const Instruction *next = pending.pop_back_val();
    if (next->getPrevNode()) {
      add(next->getPrevNode());
      continue;
    }
    for (const BasicBlock *block : predecessors(next->getParent())) add(block->getTerminator());
  }
  within.insert_range(before);
  return within;
}

// Whether `store` runs once `made` has returned. Another call in between may raise a type error,
// unless it makes an object too.
bool isSureToFollow(const CallBase &made, const ReferenceStore &store) {
  const Instruction *next = &made;
  for (size_t steps = 0; next && next != store.instruction && steps < kMaxDistance; ++steps) {
    const auto *call = dyn_cast<CallBase>(next);
    if (call && !call->willReturn() && !operationOf(*call) &&
        call->getCalledOperand() != made.getCalledOperand())
      return false;
    const BasicBlock *successor = next->getParent()->getUniqueSuccessor();
    next = !next->isTerminator() ? next->getNextNode() : successor ? &successor->front() : nullptr;
  }
  return next == store.instruction;
}

// The one value that is ever stored in the local variable which `value` loads, or else `value`.
const Value *throughVariable(const Value *value) {
  const auto *load = dyn_cast<LoadInst>(value);
  const auto *slot = load ? dyn_cast<AllocaInst>(load->getPointerOperand()) : nullptr;
  if (!slot || !isLocalVariable(*slot)) return value;
  if (count_if(slot->users(), IsaPred<StoreInst>) != 1) return value;
  return find_if(slot->users(), IsaPred<StoreInst>)->getOperand(0);
}

struct Copy {
  CallBase *call;
  Value *to;
  Value *size;
  uint64_t offset;
  uint64_t stride;
};

struct Group {
  Value *base;
  SmallVector<ReferenceStore, 2> stores;
};

// What one function needs. All are planned before any code is added.
struct Checks {
  SmallVector<Group, 0> rawStores;
  SmallVector<Group, 0> heapStores;
  SmallVector<Copy, 0> copies;
};

class Planner {
 public:
  Planner(Function &function, const Description &collector, OriginAnalysis &origins,
          UntypedObjects &untyped, Reporter &reporter)
      : function_(function),
        layout_(function.getDataLayout()),
        collector_(collector),
        origins_(origins),
        untyped_(untyped),
        reporter_(reporter),
        contents_(function),
        remarks_(&function, nullptr) {}

  Checks plan() {
    for (BasicBlock &block : function_) {
      groups_.clear();
      for (Instruction &instruction : block) {
        if (std::optional<ReferenceStore> store = asReferenceStore(instruction)) {
          isReference(store->address->getType()) ? planHeapStore(*store) : planRawStore(*store);
        } else if (auto *call = dyn_cast<CallBase>(&instruction)) {
          planCall(*call);
          if (!isa<IntrinsicInst>(call)) groups_.clear();
        }
      }
    }
    return std::move(checks_);
  }

 private:
  bool isNearPin(const Instruction &instruction) {
    if (!nearPins_) nearPins_ = findNearPins(function_);
    return nearPins_->contains(&instruction);
  }

  bool mayBeInHeap(const Value *value) {
    return !all_of(origins_.ofValue(value), [&](const Value *origin) {
      const auto *conversion = dyn_cast<IntToPtrInst>(origin);
      return isa<Constant>(origin) ||
             (conversion && isKnownImmediate(*conversion->getOperand(0), collector_, layout_));
    });
  }

  // A stack slot of the wrong type pins.
  bool isRoot(const Value *address, Type *stored) {
    auto isOnStack = [](const Value *base) {
      const auto *argument = dyn_cast<Argument>(base);
      return isa<AllocaInst>(base) || (argument && argument->hasPointeeInMemoryValueAttr());
    };
    if (isOnStack(baseOf(address)) || isInOwnFrame(*address, layout_)) return true;
    std::optional<Place> place = stored ? declaredPlace(address, layout_) : std::nullopt;
    if (place && storesReferenceAsData(stored, *place, layout_)) return false;
    return all_of(origins_.ofMemory(address), [&](const Value *origin) {
      Type *type = declaredTypeOf(*origin);
      return isOnStack(origin) || (type && holdsReferences(type));
    });
  }

  void remark(const Instruction &instruction, StringRef reason) {
    remarks_.emit([&] {
      return OptimizationRemarkMissed(kRemarkName, "Checked", &instruction)
             << "this store is checked at run time: " << reason;
    });
  }

  void planRawStore(const ReferenceStore &store) {
    if (isRoot(store.address, store.value->getType()) || !mayBeInHeap(store.value) ||
        isNearPin(*store.instruction))
      return;
    remark(*store.instruction, "its raw pointer may not lead to a root");
    APInt offset(layout_.getIndexTypeSizeInBits(store.address->getType()), 0);
    Value *base = store.address->getType()->isVectorTy()
                      ? store.instruction
                      : store.address->stripAndAccumulateConstantOffsets(layout_, offset, true);
    addToGroup(checks_.rawStores, base, store);
  }

  // Stores through one pointer share a test, if no call comes between them.
  void addToGroup(SmallVectorImpl<Group> &groups, Value *base, const ReferenceStore &store) {
    auto [group, isNew] = groups_.try_emplace(base, groups.size());
    if (isNew) groups.push_back({base, {}});
    groups[group->second].stores.push_back(store);
  }

  void planCall(CallBase &call) {
    std::optional<BulkOperation> bulk = BulkOperation::of(call);
    if (bulk && bulk->from && !isReference(bulk->to->getType())) {
      Type *stated = copiedType(call);
      Contents contents =
          stated ? Contents{Contents::kTyped, {stated, 0, true}} : contents_.of(*bulk);
      if (contents.kind == Contents::kTyped) planCopy(call, bulk->to, bulk->size, contents.place);
    }
    for (Use &argument : call.args()) {
      Type *result = call.getParamStructRetType(argument.getOperandNo());
      if (!result || !holdsReferences(result) || isReference(argument->getType()) ||
          isGuaranteedTailCall(call))
        continue;
      Value *size =
          ConstantInt::get(Type::getInt64Ty(call.getContext()), layout_.getTypeAllocSize(result));
      planCopy(call, argument, size, {result, 0, false});
    }
  }

  // It checks the first few runs, from their first slots at or after the place.
  void planCopy(CallBase &call, Value *to, Value *size, const Place &place) {
    if (isRoot(to, nullptr) || isNearPin(call) || !findSlotProblem(place.type, layout_).empty())
      return;
    remark(call, "its raw pointer may not lead to a root");
    ObjectShape shape = shapeOf(place.type, false, layout_);
    bool isInTail = shape.element && place.offset >= shape.fixedSize;
    Type *type = isInTail ? shape.element : place.type;
    uint64_t typeSize = layout_.getTypeAllocSize(type);
    if (typeSize == 0) return;
    uint64_t start = (place.offset - (isInTail ? shape.fixedSize : 0)) % typeSize;
    size_t planned = 0;
    for (const Run &run : runsOf(type, layout_)) {
      uint64_t skipped = start > run.offset ? divideCeil(start - run.offset, run.stride) : 0;
      if (skipped >= run.count || planned++ >= kMaxRuns) continue;
      // Only a run that is spread over the whole type has nothing but slots at its stride.
      uint64_t stride = run.count > 1 && run.count * run.stride == typeSize ? run.stride : typeSize;
      checks_.copies.push_back(
          {&call, to, size, run.offset + skipped * run.stride - start, stride});
    }
  }

  void planHeapStore(const ReferenceStore &store) {
    if (store.address->getType()->isVectorTy()) return;
    Value *object = store.address;
    for (size_t steps = 0; isa<GetElementPtrInst>(object) && steps < kMaxDistance; ++steps) {
      object = cast<User>(object)->getOperand(0);
    }
    OriginAnalysis::Origins origins = origins_.ofValue(object);
    if (origins.empty() || !mayBeInHeap(store.value)) return;
    if (isSureFault(store, *object, origins)) {
      return reporter_.error(
          store.instruction,
          "a reference is stored in an object that has plain data there, so the collector "
          "would not see it; allocate the object with the type that it is used as, not as bytes",
          {{origins.front(), "the object gets its type here"}});
    }
    if (!collector_.services.checksSlots || !untyped_.mayBe(object) ||
        isNearPin(*store.instruction))
      return;
    remark(*store.instruction, "its object may have been allocated as bytes");
    addToGroup(checks_.heapStores, object, store);
  }

  // A dynamic language may have a store that would be wrong, behind a test of the object's type.
  bool isSureFault(const ReferenceStore &store, const Value &object,
                   ArrayRef<const Value *> origins) {
    APInt offset(layout_.getIndexTypeSizeInBits(object.getType()), 0);
    bool hasOffset =
        store.address->stripAndAccumulateConstantOffsets(layout_, offset, true) == &object &&
        !offset.isNegative();
    auto hasNoSlot = [&](const Value *origin) {
      Type *type = operationOf(*origin) == Operation::kAlloc ? declaredTypeOf(*origin) : nullptr;
      return type &&
             (!holdsReferences(type) ||
              (hasOffset && storesReferenceAsData(store.value->getType(),
                                                  {type, offset.getZExtValue(), false}, layout_)));
    };
    if (store.mask || !all_of(origins, hasNoSlot)) return false;
    const auto *made = dyn_cast<CallBase>(throughVariable(&object));
    return made && isSureToFollow(*made, store);
  }

  Function &function_;
  const DataLayout &layout_;
  const Description &collector_;
  OriginAnalysis &origins_;
  UntypedObjects &untyped_;
  Reporter &reporter_;
  ContentAnalysis contents_;
  OptimizationRemarkEmitter remarks_;
  std::optional<DenseSet<const Instruction *>> nearPins_;
  DenseMap<const Value *, size_t> groups_;  // By base: an index among the groups of its kind.
  Checks checks_;
};

}  // namespace

void CheckStoresPass::transform(Module &module, const Description &collector) {
  // With llvm.gcroot, a raw pointer may be a reference.
  if (!collector.services.checksRawStores || usesRawReferences(module)) return;
  OriginAnalysis origins;
  UntypedObjects untyped(module, origins);
  Reporter reporter(module);
  SmallVector<Checks, 0> plans;
  for (Function *function : managedFunctions(module)) {
    hoistStaticSlots(*function);
    plans.push_back(Planner(*function, collector, origins, untyped, reporter).plan());
  }
  if (reporter.hasErrors()) return reporter.finish();
  StoreChecks code(module, collector);
  for (const Checks &checks : plans) {
    for (const Group &group : reverse(checks.rawStores)) code.checkRawStores(group.stores);
    for (const Group &group : reverse(checks.heapStores)) code.checkSlots(group.stores, group.base);
    for (const Copy &copy : reverse(checks.copies))
      code.checkCopy(*copy.call, copy.to, copy.size, copy.offset, copy.stride);
  }
}

}  // namespace tenure
