// Makes an object keep its address once that has left as a number, and checks each number that
// becomes a reference.
//
// An address leaves if it is hashed, stored, returned, passed on, ordered, or compared later. It
// does not if it is only tested for tag bits, subtracted from another, or made a reference again
// before any safepoint. The verifier has refused a raw pointer that outlives a safepoint, and a way
// back that the program has in the same function. One that inlining has put there still counts as
// leaving.

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/places.h"
#include "transforms/analysis/stale_addresses.h"
#include "transforms/analysis/words.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr const char *kRemarkName = "tenure-expose-addresses";

bool isAddress(const Value &value) { return operationOf(value) == Operation::kAddress; }

bool isKept(const CallInst &pin) { return pin.getAttributes().hasRetAttr(kKeptAttribute); }

// Whether both addresses are taken just before, so that a move changes neither or both.
bool isStable(const ICmpInst &comparison) {
  constexpr int kMaxDistance = 16;
  auto *left = dyn_cast<Instruction>(comparison.getOperand(0));
  auto *right = dyn_cast<Instruction>(comparison.getOperand(1));
  if (!left || !right || !isAddress(*left) || !isAddress(*right)) return false;
  if (!comparison.isEquality() && baseOf(left->getOperand(0)) != baseOf(right->getOperand(0)))
    return false;
  int missing = left == right ? 1 : 2, distance = 0;
  for (const Instruction *at = comparison.getPrevNode();
       at && missing != 0 && !isSafepoint(*at) && ++distance < kMaxDistance;
       at = at->getPrevNode()) {
    missing -= at == left || at == right;
  }
  return missing == 0;
}

// `unpinned` is the part of `flow` that does not come from a pin.
bool leaves(const Use &use, const AddressFlow &flow, const AddressFlow &unpinned) {
  const auto *user = cast<Instruction>(use.getUser());
  if (flow.carries(use) || ignoresAddress(use) || makesReference(*user)) return false;
  // A pin's raw pointer may be kept in a local for as long as the pin lasts.
  if (use->getType()->isPtrOrPtrVectorTy() && !(isa<ICmpInst>(user) && unpinned.contains(use))) {
    return isa<PtrToIntInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 0 &&
                                       !isa<AllocaInst>(baseOf(user->getOperand(1))));
  }
  if (user->getOpcode() == Instruction::Sub)
    return !flow.contains(user->getOperand(1 - use.getOperandNo()));
  const auto *comparison = dyn_cast<ICmpInst>(user);
  return !comparison || !isStable(*comparison);
}

SmallSetVector<const Value *, 8> findLeaving(const AddressFlow &flow, const AddressFlow &unpinned,
                                             const Description &collector) {
  SmallSetVector<const Value *, 8> leaving;
  // The roots of llvm.gcroot keep such addresses good.
  if (!unpinned.all().empty() &&
      !usesRawReferences(*unpinned.all().front().second.source->getModule())) {
    StaleAddresses stale(*unpinned.all().front().second.source->getFunction(), unpinned);
    auto outlasts = [&](const Use &use) {
      return stale.findInDifference(use) ||
             (isUsedAsAddress(use, collector) &&
              (isSafepoint(*cast<Instruction>(use.getUser())) || stale.findSafepoint(use)));
    };
    for (const Value *value : make_first_range(unpinned.all())) {
      if (any_of(value->uses(), outlasts)) leaving.insert(value);
    }
  }
  for (const Value *value : make_first_range(flow.all())) {
    if (any_of(value->uses(), [&](const Use &use) { return leaves(use, flow, unpinned); }))
      leaving.insert(value);
  }
  for (size_t next = 0; next < leaving.size(); ++next) {
    for (const Use &operand : cast<User>(leaving[next])->operands()) {
      if (flow.carries(operand)) leaving.insert(operand);
    }
  }
  return leaving;
}

void beginIfInHeap(IRBuilderBase &builder, Value *number) {
  Type *word = builder.getInt64Ty();
  Value *heap = runtimeVariable(*builder.GetInsertBlock()->getModule(), "tenure_heap");
  Value *start = builder.CreateLoad(word, heap);
  Value *size = builder.CreateLoad(word, builder.CreateConstGEP1_64(word, heap, 1));
  Value *offset = builder.CreateSub(builder.CreateAnd(number, kWordAddressBits), start);
  beginUnlikely(builder, builder.CreateICmpULT(offset, size));
}

// Calls `check` for each word of `numbers`, in a branch before `point`.
void forEachInHeap(Instruction &point, Value *numbers,
                   function_ref<void(IRBuilderBase &, Value *)> check) {
  IRBuilder<> builder(&point);
  forEachWord(builder, numbers, [&](uint64_t, Value *number) {
    IRBuilder<> branch(&point);
    beginIfInHeap(branch, number);
    check(branch, number);
    builder.SetInsertPoint(&point);
  });
}

void expose(CallInst &source) {
  Value *reference = source.getArgOperand(source.arg_size() - 1);
  IRBuilder<> builder(&source);
  Value *numbers =
      builder.CreatePtrToInt(reference, reference->getType()->getWithNewType(builder.getInt64Ty()));
  forEachInHeap(source, numbers, [](IRBuilderBase &branch, Value *number) {
    callRuntime(branch, "tenure_expose", branch.getVoidTy(), {number});
  });
}

void checkRecovery(CallInst &conversion) {
  const DebugLoc &at = conversion.getDebugLoc();
  std::string location = at && at.getLine() != 0
                             ? (at->getFilename() + ":" + Twine(at.getLine())).str()
                             : ("in '" + conversion.getFunction()->getName() + "'").str();
  addTraits(*conversion.getModule(), TENURE_TRAIT_RECOVERS);
  forEachInHeap(conversion, conversion.getArgOperand(0), [&](IRBuilderBase &branch, Value *number) {
    callRuntime(branch, "tenure_recover", branch.getVoidTy(),
                {number, branch.CreateGlobalString(location, "tenure.location")});
  });
}

void exposeAddresses(Function &function, const Description &collector, bool checksRecovery) {
  auto isSource = [](const Value &value) {
    return isAddress(value) || operationOf(value) == Operation::kPin;
  };
  AddressFlow flow(function, isSource);
  SmallSetVector<const Value *, 8> leaving =
      findLeaving(flow, AddressFlow(function, isAddress), collector);
  SmallVector<CallInst *> calls = collect<CallInst>(function, [&](const CallInst &call) {
    if (operationOf(call) != Operation::kReference)
      return isSource(call) && (leaving.contains(&call) || isKept(call));
    Value *number = call.getArgOperand(0);
    return checksRecovery && number->getType()->isIntOrIntVectorTy(64) && !flow.contains(number) &&
           !isa<Constant>(number) && !isKnownImmediate(*number, collector, call.getDataLayout());
  });
  if (!calls.empty()) hoistStaticSlots(function);
  OptimizationRemarkEmitter remarks(&function, nullptr);
  for (CallInst *call : reverse(calls)) {
    if (!isSource(*call)) {
      checkRecovery(*call);
      continue;
    }
    remarks.emit([&] {
      return OptimizationRemarkMissed(kRemarkName, "Exposed", call)
             << (isKept(*call) ? "the function may keep this address, so its object never moves "
                                 "again; if it does not, mark its parameter noescape"
                               : "this address leaves as a number, so its object never moves "
                                 "again; to hash an object, use tenure_hash");
    });
    expose(*call);
  }
}

}  // namespace

void ExposeAddressesPass::transform(Module &module, const Description &collector) {
  if (!collector.services.exposure) return;
  // There a number may come from a word or a root, which has kept its object.
  bool checksRecovery = !usesWords(module) && !usesRawReferences(module);
  for (Function *function : managedFunctions(module))
    exposeAddresses(*function, collector, checksRecovery);
}

}  // namespace tenure
