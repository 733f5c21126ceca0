// A raw pointer that is made from a reference lasts only within its expression, where clang keeps
// it in a register. All that is computed from it is computed from the reference instead. The
// address is taken at the last moment, and pinned if it goes to a call that may collect.
//
// A reference among a call's variable arguments is pinned too, since a va_list is no root. The
// plugin has made those raw that the callee could read as raw pointers.

#include "transforms/c/conversions.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/analysis/addresses.h"
#include "transforms/c/annotations.h"
#include "transforms/c/library_functions.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {
namespace {

using namespace llvm;

void accept(Value &conversion) {
  if (auto *cast = dyn_cast<Instruction>(&conversion))
    cast->setMetadata(kAcceptedCastMetadata, MDNode::get(cast->getContext(), {}));
}

LibraryFunction factsOf(const CallBase &call) {
  const auto *callee = dyn_cast<Function>(call.getCalledOperand());
  bool isLibrarys = callee && !callee->hasGC() &&
                    (callee->isDeclarationForLinker() || callee->getName().ends_with(".inline"));
  return isLibrarys ? libraryFunctionNamed(callee->getName()) : LibraryFunction();
}

bool isReferenceSlot(const Value &address) {
  const auto *variable = dyn_cast<AllocaInst>(&address);
  return variable && isReference(variable->getAllocatedType());
}

// The C library's headers define some functions, such as atoi, for inlining.
void markLeafThroughout(CallBase &call) {
  markLeaf(call);
  Function *callee = call.getCalledFunction();
  if (!callee) return;
  for (Instruction &instruction : instructions(*callee)) {
    auto *inner = dyn_cast<CallBase>(&instruction);
    if (inner && !isa<IntrinsicInst>(inner) && !inner->hasFnAttr(kLeafAttribute))
      markLeafThroughout(*inner);
  }
}

class Lowering {
 public:
  Lowering(Function &function, Reporter &reporter) : function_(function), reporter_(reporter) {}

  void run() {
    SmallVector<Instruction *> order;
    for (BasicBlock *block : ReversePostOrderTraversal(&function_))
      append_range(order, make_pointer_range(*block));
    for (Instruction *instruction : order) visit(*instruction);
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced_);
  }

 private:
  void visit(Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (isa<AddrSpaceCastInst>(instruction)) {
      convert(instruction);
    } else if (call && !isa<IntrinsicInst>(call) && !call->isInlineAsm() &&
               !call->isMustTailCall()) {
      lend(*call);
    } else if (auto *store = dyn_cast<StoreInst>(&instruction);
               store && references_.contains(store->getValueOperand()) && forward(*store)) {
      return;
    } else if (any_of(instruction.operand_values(),
                      [&](Value *operand) { return references_.contains(operand); })) {
      rebuild(instruction);
    }
  }

  void replace(Instruction &raw, Value *reference) {
    references_[&raw] = reference;
    replaced_.emplace_back(&raw);
  }

  // An argument that is a transparent union, as those of the socket functions are, goes through a
  // temporary.
  bool forward(StoreInst &store) {
    auto *temporary = dyn_cast<AllocaInst>(store.getPointerOperand()->stripPointerCasts());
    if (!temporary || !temporary->getAllocatedType()->isStructTy()) return false;
    for (User *member : temporary->users()) {
      auto *load = isa<GetElementPtrInst>(member) && member->hasOneUse()
                       ? dyn_cast<LoadInst>(member->user_back())
                       : nullptr;
      if (!load) continue;
      replace(*load, references_.lookup(store.getValueOperand()));
      store.eraseFromParent();
      return true;
    }
    return false;
  }

  void convert(Instruction &cast) {
    Value *operand = cast.getOperand(0);
    if (isReference(operand->getType())) return replace(cast, operand);
    if (!makesReference(cast)) return;
    if (!references_.contains(operand)) return accept(cast);
    cast.replaceAllUsesWith(references_.lookup(operand));
    replaced_.emplace_back(&cast);
  }

  Value *referenceFor(Value *raw, BasicBlock::iterator place) {
    if (Value *known = references_.lookup(raw)) return known;
    return toReference(raw, place);
  }

  static Value *toReference(Value *raw, BasicBlock::iterator place) {
    PointerType *type = referenceType(raw->getContext());
    if (isa<ConstantPointerNull>(raw)) return ConstantPointerNull::get(type);
    Value *made = IRBuilder<>(&*place).CreateAddrSpaceCast(raw, type);
    accept(*made);
    return made;
  }

  void takeAddress(Use &use, Value *reference) {
    IRBuilder<> builder(cast<Instruction>(use.getUser()));
    use.set(builder.CreateAddrSpaceCast(reference, builder.getPtrTy()));
  }

  void rebuild(Instruction &raw) {
    IRBuilder<> builder(&raw);
    auto operand = [&](unsigned index) {
      return referenceFor(raw.getOperand(index), raw.getIterator());
    };
    if (auto *offset = dyn_cast<GetElementPtrInst>(&raw)) {
      return replace(raw, builder.CreateGEP(offset->getSourceElementType(), operand(0),
                                            SmallVector<Value *>(offset->indices()), "",
                                            offset->getNoWrapFlags()));
    }
    if (auto *phi = dyn_cast<PHINode>(&raw)) {
      PHINode *joined = builder.CreatePHI(referenceType(raw.getContext()), phi->getNumOperands());
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        joined->addIncoming(referenceFor(value, block->getTerminator()->getIterator()), block);
      return replace(raw, joined);
    }
    if (isa<SelectInst>(raw)) {
      Value *first = operand(1);
      return replace(raw, builder.CreateSelect(raw.getOperand(0), first, operand(2)));
    }
    for (Use &use : raw.operands()) {
      if (isa<ICmpInst>(raw) || (isAddressOfAccess(use) && references_.contains(use))) {
        use.set(operand(use.getOperandNo()));
      } else if (Value *reference = references_.lookup(use)) {
        takeAddress(use, reference);
      }
    }
  }

  static bool isAddressOfAccess(const Use &use) {
    return isa<LoadInst>(use.getUser()) ||
           (isa<StoreInst>(use.getUser()) && use.getOperandNo() == 1);
  }

  void lend(CallBase &call) {
    LibraryFunction facts = factsOf(call);
    // clang gives a builtin its references as they are.
    SmallVector<std::pair<Use *, Value *>> lent, passed;
    for (Use &argument : call.args()) {
      bool isNamed = argument.getOperandNo() < call.getFunctionType()->getNumParams();
      if (Value *reference = references_.lookup(argument)) {
        lent.emplace_back(&argument, reference);
      } else if (isReference(argument->getType())) {
        (isNamed ? passed : lent).emplace_back(&argument, argument);
      }
    }
    bool hasCursor = facts.cursor && *facts.cursor < call.arg_size() &&
                     !isa<ConstantPointerNull>(call.getArgOperand(*facts.cursor));
    auto isReturned = [&](auto each) { return each.first->getOperandNo() == facts.returned; };
    bool givesReference = facts.kind == LibraryFunction::kReturnsArgument &&
                          call.getType() == PointerType::getUnqual(call.getContext()) &&
                          (any_of(lent, isReturned) || any_of(passed, isReturned) ||
                           (hasCursor && isReferenceSlot(*call.getArgOperand(*facts.cursor))));
    // The cursor may be a reference, which no collection must see while native code has it.
    if (facts.isLeaf && (hasCursor || givesReference || !lent.empty())) markLeafThroughout(call);
    if (lent.empty() && !givesReference) return;

    BasicBlock::iterator after = pointAfter(call);
    if (givesReference) replaced_.emplace_back(references_[&call] = toReference(&call, after));
    // The verifier takes a leaf's raw result for one of the addresses that it was given.
    if (facts.isLeaf && (givesReference || !call.getType()->isPointerTy() || call.use_empty())) {
      for (auto [argument, reference] : lent) takeAddress(*argument, reference);
      return;
    }
    for (auto [argument, reference] : lent) {
      bool mayBeKept = facts.kind == LibraryFunction::kUnknown && mayKeep(call, *argument);
      argument->set(pin(call, reference, after, mayBeKept));
    }
    for (auto [argument, reference] : passed) {
      if (givesReference) pin(call, reference, after, false);
    }
  }

  static bool mayKeep(const CallBase &call, const Use &argument) {
    bool isNamed = argument.getOperandNo() < call.getFunctionType()->getNumParams();
    bool staysReference = isReference(argument->getType()) && classify(call) == CallKind::kManaged;
    return !call.doesNotCapture(argument.getOperandNo()) && !call.hasFnAttr(kNativeAttribute) &&
           (isNamed || !call.hasFnAttr(kBorrowsAttribute)) && !staysReference;
  }

  Value *pin(CallBase &call, Value *reference, BasicBlock::iterator after, bool mayBeKept) {
    IRBuilder<> builder(&call);
    Value *slot = createSlot(function_, builder.getPtrTy(), "lent");
    CallInst *pinned = callOperation(builder, kPinFunction, Operation::kPin, {slot, reference});
    builder.SetInsertPoint(after);
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    callOperation(builder, kUnpinFunction, Operation::kUnpin, slot);
    if (!mayBeKept) return pinned;
    pinned->addRetAttr(Attribute::get(call.getContext(), kKeptAttribute));
    const Description &collector = *collectorOf(function_);
    if (collector.moves && !collector.services.exposure) {
      reporter_.error(&call, "this function may keep the address, and the collector " +
                                 quote(collector.name) +
                                 " cannot fix an object in place; pass it a pinned pointer");
    }
    return pinned;
  }

  CallInst *callOperation(IRBuilderBase &builder, StringRef name, Operation operation,
                          ArrayRef<Value *> arguments) {
    FunctionType *type = publicSignature(operation, builder.getContext());
    return builder.CreateCall(function_.getParent()->getOrInsertFunction(name, type), arguments);
  }

  Function &function_;
  Reporter &reporter_;
  DenseMap<Value *, Value *> references_;  // What each raw pointer stands for.
  SmallVector<WeakTrackingVH> replaced_;
};

}  // namespace

void lowerConversions(Function &function, Reporter &reporter) {
  Lowering(function, reporter).run();
}

}  // namespace tenure
