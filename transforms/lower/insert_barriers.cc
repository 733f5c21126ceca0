// Puts the collector's barriers around each load, store and atomic operation on a reference in the
// heap. A reference that is reached through a raw pointer lies in a root, and needs none.
//
// Barriers are leaf calls, so no safepoint separates one from its access. The barrier after a store
// is left out in two cases, if the description permits:
// - The value is null, an immediate or a static object. It is not in the heap, so there is nothing
//   to remember. The barrier before a store is about the old value, and stays.
// - The object is young. It is so from its allocation until the next safepoint, unless it is large
//   enough to be born old. Young objects are traced whole, so their slots need no remembering.
//
// A guard changes only while the thread is stopped, so it holds from its test to the access.
//
// In a module that uses words, a store of what may be one gets the barrier after it too. Its slow
// path finds out whether the slot is plain data.

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/allocations.h"
#include "transforms/analysis/places.h"
#include "transforms/analysis/words.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"
#include "transforms/lower/holders.h"
#include "transforms/lower/young_filter.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr const char *kRemarkName = "tenure-insert-barriers";

struct Access {
  Instruction *instruction;
  Value *slot;
  Use *stored;    // Null for a load.
  Use *expected;  // For a compare-exchange.
  bool needsAfterStore = false;
  bool storesWords = false;
  InlineTests tests = InlineTests::kSlotAndValue;
  Value *holder = nullptr;  // If the barriers take it.
};

using Words = SmallSetVector<Value *, 16>;

// A masked store is taken to write all its lanes. Remembering a slot that it did not does no harm.
std::optional<Access> asMaskedStoreOfWords(Instruction &instruction, const Words &words) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call ||
      !is_contained(
          {Intrinsic::masked_compressstore, Intrinsic::masked_scatter, Intrinsic::masked_store},
          call->getIntrinsicID()) ||
      !words.contains(call->getArgOperand(0)) || !isReference(call->getArgOperand(1)->getType())) {
    return std::nullopt;
  }
  return Access{call, call->getArgOperand(1), &call->getArgOperandUse(0), nullptr, false, true};
}

std::optional<Access> asAccess(Instruction &instruction, const Words &words) {
  auto operand = [&](unsigned index) { return &instruction.getOperandUse(index); };
  Access access = {&instruction, nullptr, nullptr, nullptr};
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return asMaskedStoreOfWords(instruction, words);
  access.slot = instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0);
  if (isa<StoreInst>(instruction)) access.stored = operand(0);
  if (isa<AtomicRMWInst>(instruction)) access.stored = operand(1);
  if (isa<AtomicCmpXchgInst>(instruction)) {
    access.expected = operand(1);
    access.stored = operand(2);
  }
  Type *type = access.stored ? access.stored->get()->getType() : instruction.getType();
  access.storesWords = access.stored && words.contains(access.stored->get());
  if (!isReference(access.slot->getType()) || !(isReference(type) || access.storesWords))
    return std::nullopt;
  return access;
}

bool isOutsideHeap(const Value &value, const Description &collector, const DataLayout &layout) {
  const auto *conversion = dyn_cast<IntToPtrInst>(&value);
  return isa<Constant>(value) ||
         (conversion && isKnownImmediate(*conversion->getOperand(0), collector, layout));
}

bool isBornYoung(const CallBase &call, const Description &collector) {
  std::optional<Cell> cell = constantCellOf(call);
  uint64_t most = collector.elisions.youngObjectsUpTo;
  return cell && most != 0 && cell->payloadSize <= most;
}

// The first of the allocations that were merged with this value, if it is one.
const Value *leaderOf(const Value *object) {
  while (isa<CallBase>(object) && cast<CallBase>(object)->hasFnAttr(kMergedAttribute))
    object = cast<CallBase>(object)->getPrevNode();
  return object;
}

// Its number may go to a reference's slot, whose type the function does not show.
bool isExposure(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == "tenure_expose";
}

// Since another allocation is a safepoint too, at most one group of objects is known to be young at
// a time. None is at a loop's header, where a back edge comes from a block that has not been seen.
SmallVector<Access> planBarriers(Function &function, const Description &collector) {
  OptimizationRemarkEmitter remarks(&function, nullptr);
  Words words;
  if (!collector.services.afterWordStore.empty() &&
      (usesWords(*function.getParent()) || any_of(instructions(function), isExposure)))
    words = findWords(function);
  SmallVector<Access> accesses;
  DenseMap<const BasicBlock *, const Value *> youngAtEnd;
  for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
    auto incoming =
        map_range(predecessors(block), [&](BasicBlock *from) { return youngAtEnd.lookup(from); });
    const Value *young =
        !incoming.empty() && all_equal(to_vector(incoming)) ? *incoming.begin() : nullptr;
    for (Instruction &instruction : *block) {
      if (isSafepoint(instruction)) {
        young =
            isBornYoung(cast<CallBase>(instruction), collector) ? leaderOf(&instruction) : nullptr;
      }
      std::optional<Access> access = asAccess(instruction, words);
      if (!access) continue;
      if (access->stored && !collector.barriers.afterStore.empty()) {
        const char *reason = nullptr;
        if (collector.elisions.valuesOutsideHeap &&
            isOutsideHeap(**access->stored, collector, function.getDataLayout())) {
          reason = "the value is not in the heap";
        } else if (leaderOf(baseOf(access->slot)) == young) {
          reason = "the object is still young";
        }
        access->needsAfterStore = !reason;
        if (reason) {
          remarks.emit([&] {
            return OptimizationRemark(kRemarkName, "Elided", &instruction)
                   << "no barrier after this store: " << reason;
          });
        } else {
          remarks.emit([&] {
            return OptimizationRemarkMissed(kRemarkName, "Kept", &instruction)
                   << "this store keeps its barrier: the object may be old and the value young";
          });
        }
      }
      accesses.push_back(*access);
    }
    youngAtEnd[block] = young;
  }
  return accesses;
}

// Leaves `builder` where the guard is set, if there is one.
void testGuard(IRBuilderBase &builder, StringRef guard) {
  if (guard.empty()) return;
  Value *variable = runtimeVariable(*builder.GetInsertBlock()->getModule(), guard);
  beginUnlikely(builder,
                builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), variable, true)));
}

Value *callBarrier(IRBuilderBase &builder, StringRef name, Type *result, const Access &access,
                   Value *value) {
  SmallVector<Value *, 3> arguments = {access.slot, value};
  if (access.holder) arguments.push_back(access.holder);
  return callRuntime(builder, name, result, arguments);
}

// Leaves `builder` after all that it adds.
void decodeResult(IRBuilderBase &builder, const Access &access, const Description &collector) {
  Instruction *raw = access.instruction, *next = raw->getNextNode();
  SmallVector<Use *> uses = to_vector(make_pointer_range(raw->uses()));
  Value *stored = access.expected ? builder.CreateExtractValue(raw, 0) : raw;
  testGuard(builder, collector.guards.load);
  Value *decoded = callBarrier(builder, collector.barriers.load, stored->getType(), access, stored);
  if (BasicBlock *slow = builder.GetInsertBlock(); slow != raw->getParent()) {
    builder.SetInsertPoint(next->getParent(), next->getParent()->begin());
    PHINode *either = builder.CreatePHI(stored->getType(), 2);
    either->addIncoming(stored, raw->getParent());
    either->addIncoming(decoded, slow);
    decoded = either;
  }
  if (access.expected) decoded = builder.CreateInsertValue(raw, decoded, 0);
  for (Use *use : uses) use->set(decoded);
}

void insertWordBarriers(const Access &access, const Description &collector) {
  Instruction *next = access.instruction->getNextNode();
  IRBuilder<> builder(next);
  builder.SetCurrentDebugLocation(access.instruction->getDebugLoc());
  forEachWord(builder, *access.stored, [&](uint64_t offset, Value *word) {
    Value *slot = access.slot->getType()->isVectorTy()
                      ? builder.CreateExtractElement(access.slot, offset / kWordSize)
                      : builder.CreateConstGEP1_64(builder.getInt8Ty(), access.slot, offset);
    StringRef name = filterOldToYoung(builder, collector.services.afterWordStore, slot, word,
                                      access.tests, collector);
    callRuntime(builder, name, builder.getVoidTy(), {slot, word});
    builder.SetInsertPoint(next->getIterator());
  });
}

void insertBarriers(const Access &access, const Description &collector) {
  if (access.storesWords) {
    if (access.needsAfterStore) insertWordBarriers(access, collector);
    return;
  }
  const Description::Barriers &barriers = collector.barriers;
  IRBuilder<> builder(access.instruction);
  Value *value = access.stored ? access.stored->get() : nullptr;
  if (value && !barriers.beforeStore.empty()) {
    testGuard(builder, collector.guards.beforeStore);
    callBarrier(builder, barriers.beforeStore, builder.getVoidTy(), access, value);
    builder.SetInsertPoint(access.instruction);
  }
  for (Use *use : {access.expected, access.stored}) {
    if (!use || barriers.encode.empty()) continue;
    use->set(callBarrier(builder, barriers.encode, use->get()->getType(), access, *use));
  }

  builder.SetInsertPoint(access.instruction->getParent(),
                         std::next(access.instruction->getIterator()));
  if (!isa<StoreInst>(access.instruction) && !barriers.load.empty()) {
    decodeResult(builder, access, collector);
  }
  if (!access.needsAfterStore) return;
  if (access.expected) {
    Value *succeeded = builder.CreateExtractValue(access.instruction, 1);
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(succeeded, builder.GetInsertPoint(), false));
  }
  testGuard(builder, collector.guards.afterStore);
  StringRef name = barriers.afterStore;
  if (!barriers.youngRange.empty())
    name = filterOldToYoung(builder, name, access.slot, value, access.tests, collector);
  callBarrier(builder, name, builder.getVoidTy(), access, value);
}

void chooseFilters(Function &function, MutableArrayRef<Access> accesses,
                   const Description &collector) {
  if (none_of(accesses, std::mem_fn(&Access::needsAfterStore))) return;
  FilterChoice choice(function, collector);
  for (Access &access : accesses) access.tests = choice.of(*access.instruction);
}

// A holder may be the result of a load, so this comes before any of those gets its barrier.
void findHolders(Function &function, MutableArrayRef<Access> accesses, const Description &collector,
                 Reporter &reporter) {
  Holders holders(function, collector, reporter);
  for (Access &access : accesses) {
    IRBuilder<> builder(access.instruction);
    access.holder = holders.of(builder, access.slot);
  }
  for (CallInst *call : collect<CallInst>(function)) {
    StringRef name = call->getCalledOperand()->getName();
    if (name.empty() || (name != collector.barriers.copy && name != collector.barriers.clear) ||
        call->arg_empty() || !isReference(call->arg_end()[-1]->getType())) {
      continue;
    }
    IRBuilder<> builder(call);
    call->arg_end()[-1].set(holders.of(builder, call->arg_end()[-1]));
  }
}

// A collector that checks each store takes an immediate that points into an object for an interior
// pointer, unless it knows that the object's address is also a number.
void exposeImmediates(Function &function, const Description &collector) {
  if (!collector.services.exposure || collector.barriers.encode.empty()) return;
  for (IntToPtrInst *made : collect<IntToPtrInst>(function)) {
    Value *bits = made->getOperand(0);
    if (!isReference(made->getType()) || !bits->getType()->isIntegerTy(64) ||
        !isKnownImmediate(*bits, collector, function.getDataLayout())) {
      continue;
    }
    IRBuilder<> builder(made);
    callRuntime(builder, "tenure_expose", builder.getVoidTy(), {bits});
  }
}

}  // namespace

void InsertBarriersPass::transform(Module &module, const Description &collector) {
  if (!collector.requiresBarriers()) return;
  Reporter reporter(module);
  for (Function *function : functionsOf(module, collector)) {
    hoistStaticSlots(*function);
    exposeImmediates(*function, collector);
    // Backwards also treats each access before the load of its slot or value is replaced.
    SmallVector<Access> accesses = planBarriers(*function, collector);
    if (!collector.barriers.youngRange.empty()) chooseFilters(*function, accesses, collector);
    if (collector.barriersTakeHolder) findHolders(*function, accesses, collector, reporter);
    for (const Access &access : reverse(accesses)) insertBarriers(access, collector);
  }
  reporter.finish();
}

}  // namespace tenure
