// Folds abstract operations as the optimizer learns more about their operands.
//
// Inlining shows which object or stack slot a pointer addresses. A copy may then turn out to be
// plain or short, a header to be that of a known allocation, and a difference to be a constant.
// Each fold removes a use that would keep an object from being deleted.

#include "llvm/Analysis/CycleAnalysis.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/copies.h"
#include "transforms/analysis/endless_loops.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

Value *foldHeaderRead(CallInst &call, Operation operation) {
  auto *allocation = dyn_cast<CallBase>(call.getArgOperand(0));
  if (!allocation || operationOf(*allocation) != Operation::kAlloc) return nullptr;
  Value *layout = allocation->getArgOperand(0);
  if (operation == Operation::kLayout) return layout;
  // LLVM folds this load unless the linker may replace the layout.
  if (operation == Operation::kWord) return IRBuilder<>(&call).CreateLoad(call.getType(), layout);
  Type *type = objectTypeOfLayout(*layout);
  if (!type) return nullptr;
  return shapeOf(type, false, call.getDataLayout()).element ? allocation->getArgOperand(1)
                                                            : ConstantInt::get(call.getType(), 0);
}

Value *foldDifference(CallInst &call) {
  if (!call.getType()->isIntegerTy()) return nullptr;
  std::optional<int64_t> offset =
      call.getArgOperand(0)->getPointerOffsetFrom(call.getArgOperand(1), call.getDataLayout());
  return offset ? ConstantInt::get(
                      call.getType(),
                      APInt(64, *offset, true).sextOrTrunc(call.getType()->getIntegerBitWidth()))
                : nullptr;
}

// An immediate that was made from an integer here has that integer as its address.
Value *foldAddress(CallInst &call) {
  auto *conversion = dyn_cast<IntToPtrInst>(call.getArgOperand(0));
  const Description *collector = collectorOf(*call.getFunction());
  if (!conversion || conversion->getSrcTy() != call.getType() || !collector ||
      !isKnownImmediate(*conversion->getOperand(0), *collector, call.getDataLayout())) {
    return nullptr;
  }
  return conversion->getOperand(0);
}

Value *foldWordCast(CallInst &call) {
  Value *operand = call.getArgOperand(0);
  if (isa<ConstantData>(operand))
    return IRBuilder<>(&call).CreateBitOrPointerCast(operand, call.getType());
  Value *original =
      operationOf(*operand) == Operation::kWordCast ? cast<User>(operand)->getOperand(0) : nullptr;
  return original && original->getType() == call.getType() ? original : nullptr;
}

bool foldValue(CallInst &call, Operation operation) {
  Value *folded = nullptr;
  if (is_contained({Operation::kLayout, Operation::kWord, Operation::kLength}, operation)) {
    folded = foldHeaderRead(call, operation);
  } else if (operation == Operation::kDifference) {
    folded = foldDifference(call);
  } else if (operation == Operation::kWordCast) {
    folded = foldWordCast(call);
  } else if (operation == Operation::kAddress) {
    folded = foldAddress(call);
  }
  bool isUnusedCast =
      (operation == Operation::kAddress || operation == Operation::kReference) && call.use_empty();
  if (!folded && !isUnusedCast) return false;
  if (folded) call.replaceAllUsesWith(folded);
  call.eraseFromParent();
  return true;
}

bool foldCopy(const BulkOperation &copy, ContentAnalysis &analysis) {
  Contents contents = analysis.of(copy);
  bool hasOwnStrategy = barrierStageOf(*copy.call->getFunction()) == BarrierStage::kProtected;
  if ((contents.kind == Contents::kTyped && isShort(copy)) ||
      (hasOwnStrategy && keepsSlotWhole(copy, contents))) {
    expandInline(copy, contents.place);
    return true;
  }
  if (contents.kind != Contents::kPlain || copy.atomicSize) return false;
  replaceByIntrinsic(copy);
  return true;
}

// A new object is zeroed, and only its own pointer can write to it until that has some other use.
// LLVM sees this only for an allocation that touches no other memory.
bool dropStoresOfZero(CallInst &allocation) {
  const DataLayout &layout = allocation.getDataLayout();
  SmallVector<std::pair<Instruction *, std::optional<int64_t>>> uses;  // A store has its offset.
  for (SmallVector<Value *> pointers = {&allocation}; !pointers.empty();) {
    for (Use &use : pointers.pop_back_val()->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (user->getParent() != allocation.getParent() || isa<LoadInst, PHINode>(user)) continue;
      if (isa<GetElementPtrInst>(user)) {
        pointers.push_back(user);
      } else if (isa<StoreInst>(user) && use.getOperandNo() == 1) {
        uses.emplace_back(user, use->getPointerOffsetFrom(&allocation, layout));
      } else {
        uses.emplace_back(user, std::nullopt);
      }
    }
  }
  sort(uses,
       [](const auto &one, const auto &other) { return one.first->comesBefore(other.first); });

  SmallVector<StoreInst *> needless;
  SmallDenseSet<uint64_t> written;  // Words.
  for (auto [user, offset] : uses) {
    int64_t start = offset.value_or(-1);
    if (start < 0) break;
    auto *store = cast<StoreInst>(user);
    Type *type = store->getValueOperand()->getType();
    if (!type->isSingleValueType() || type->isScalableTy()) break;
    uint64_t end = start + layout.getTypeStoreSize(type);
    auto words = seq<uint64_t>(start / kWordSize, divideCeil(end, kWordSize));
    const auto *constant = dyn_cast<Constant>(store->getValueOperand());
    if (!constant || !constant->isNullValue()) {
      written.insert_range(words);
    } else if (store->isSimple() &&
               none_of(words, [&](uint64_t word) { return written.contains(word); })) {
      needless.push_back(store);
    }
  }
  for (StoreInst *store : needless) store->eraseFromParent();
  return !needless.empty();
}

// LLVM takes a store to be dead if only a second return from setjmp could lead to a load of it.
// That is right for a local variable, but not for an object that the optimizer has found to be
// local.
bool escapeAllocations(Function &function) {
  if (!function.callsFunctionThatReturnsTwice()) return false;
  auto escapes = [](const User *user) { return operationOf(*user) == Operation::kEscape; };
  SmallVector<CallInst *> allocations = collect<CallInst>(function, [&](const CallInst &call) {
    return isAllocation(operationOf(call)) && none_of(call.users(), escapes);
  });
  for (CallInst *allocation : allocations) {
    IRBuilder<> builder(allocation->getNextNode());
    createOperation(builder, Operation::kEscape, builder.getVoidTy(), allocation);
  }
  return !allocations.empty();
}

// A native function needs only its own mark, which is the first.
bool dropInlinedMarks(Function &function) {
  SmallVector<CallInst *> marks = collect<CallInst>(
      function, [](const CallInst &call) { return operationOf(call) == Operation::kMayStop; });
  size_t kept = !function.hasGC() && !marks.empty();
  for (CallInst *mark : drop_begin(marks, kept)) mark->eraseFromParent();
  return marks.size() > kept;
}

// The calls in a loop may have been inlined, or found to be pure. A tail call may yet become a
// loop.
bool dropOptionalPolls(Function &function, FunctionAnalysisManager &analyses) {
  SmallVector<CallInst *> polls = collect<CallInst>(function, isOptionalPoll);
  if (polls.empty()) return false;
  const CycleInfo &cycles = analyses.getResult<CycleAnalysis>(function);
  DenseMap<const Cycle *, bool> deserving = {{nullptr, false}};
  bool changed = false;
  for (CallInst *poll : polls) {
    if (poll->getParent()->getTerminatingMustTailCall()) continue;
    auto [entry, isNew] = deserving.try_emplace(cycles.getCycle(poll->getParent()));
    if (isNew) entry->second = deservesOptionalPoll(*entry->first);
    if (!entry->second) poll->eraseFromParent();
    changed |= !entry->second;
  }
  return changed;
}

}  // namespace

PreservedAnalyses SimplifyPass::run(Function &function, FunctionAnalysisManager &analyses) {
  bool changed = escapeAllocations(function);
  changed |= dropInlinedMarks(function);
  changed |= dropOptionalPolls(function, analyses);
  for (CallInst *call : collect<CallInst>(function)) {
    if (operationOf(*call) == Operation::kAlloc) changed |= dropStoresOfZero(*call);
  }
  ContentAnalysis analysis(function);
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    std::optional<Operation> operation = operationOf(instruction);
    if (!operation || !isa<CallInst>(instruction)) continue;
    std::optional<BulkOperation> copy = BulkOperation::of(instruction);
    changed |=
        copy ? foldCopy(*copy, analysis) : foldValue(cast<CallInst>(instruction), *operation);
  }
  if (!changed) return PreservedAnalyses::all();
  PreservedAnalyses preserved;
  preserved.preserveSet<CFGAnalyses>();
  return preserved;
}

}  // namespace tenure
