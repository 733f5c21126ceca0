// Keeps each object that is in use where a conservative collector sees it: with an address inside
// it in a register or on the stack, at every instruction.
//
// The optimizer and the code generator may keep only a pointer far outside the object, such as
// `array - 8 * first`. So the base of each derived pointer is an operand of an empty asm statement,
// up to where that pointer is used. By then it is inside its object again.
//
// A jmp_buf may lie where the collector does not look, and libc scrambles some of it. So the
// references from before a setjmp are stored in the frame too.

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/ir/aggregates.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

// Every target reaches this far from a register with no other address between.
constexpr uint64_t kMaxDisplacement = 255;

bool isOffset(const Value &value) {
  const auto *call = dyn_cast<IntrinsicInst>(&value);
  return isa<GetElementPtrInst>(value) || (call && call->getIntrinsicID() == Intrinsic::ptrmask);
}

bool isRawAddress(const Value &value) {
  const auto *cast = dyn_cast<AddrSpaceCastInst>(&value);
  return cast && cast->getType()->isPointerTy() && isReference(cast->getSrcTy());
}

// The same operation on the bases of its operands gives its base.
bool isMerge(const Value &value) {
  return (value.getType()->isPointerTy() || holdsReferences(value.getType())) &&
         isa<AddrSpaceCastInst, BitCastInst, ExtractElementInst, ExtractValueInst, FreezeInst,
             InsertElementInst, InsertValueInst, PHINode, SelectInst, ShuffleVectorInst>(value);
}

// The pointer, or each reference in `value`, is in a register here. No load sinks past this.
void hold(IRBuilderBase &builder, Value *value) {
  if (isa<Constant>(value)) return;
  bool isPointer = value->getType()->isPointerTy();
  for (Value *each : isPointer ? SmallVector<Value *>{value} : extractReferences(builder, value)) {
    auto *type = FunctionType::get(builder.getVoidTy(), {each->getType()}, false);
    builder.CreateCall(InlineAsm::get(type, "", "r,~{memory}", true), {each})->setDoesNotThrow();
  }
}

class BaseKeeper {
 public:
  explicit BaseKeeper(Function &function) {
    for (Instruction &each : instructions(function)) {
      if (isRawAddress(each) || (isOffset(each) && isReference(each.getType())))
        derived_.insert(&each);
    }
    for (size_t next = 0; next < derived_.size();) {
      for (User *user : derived_[next++]->users()) {
        if (isMerge(*user) || isOffset(*user)) derived_.insert(cast<Instruction>(user));
      }
    }
  }

  // Code that Tenure has not compiled may keep an argument anywhere, or only its distance from
  // another, until it returns.
  void holdArguments(CallBase &call) {
    SmallVector<Value *> held(make_filter_range(call.args(), [&](Value *argument) {
      return isDerived(argument) || holdsReferences(argument->getType());
    }));
    if (held.empty()) return;
    IRBuilder<> builder(&*pointAfter(call));
    for (Value *argument : held) hold(builder, argument);
  }

  // One statement serves all the accesses through a base in a block.
  void run(BasicBlock &block) {
    SmallMapVector<Value *, Instruction *, 8> lastAccesses;
    for (Instruction *user : to_vector(make_pointer_range(block))) {
      if (copies_.contains(user)) continue;
      if (isDerived(user) || isa<ICmpInst>(user)) continue;
      for (Use &use : user->operands()) {
        if (!isDerived(use)) continue;
        if (!isAccess(use)) {
          IRBuilder<> builder(user);
          hold(builder, use);
          hold(builder, baseOf(use));
        } else if (!isNearBase(*use)) {
          lastAccesses[baseOf(use)] = user;
        }
      }
    }
    for (auto [base, access] : lastAccesses) {
      IRBuilder<> builder(access->getNextNode());
      hold(builder, base);
    }
  }

  void finish() {
    while (!unfinished_.empty()) {
      for (Use &use : unfinished_.pop_back_val()->operands()) use.set(baseOf(use));
    }
  }

 private:
  bool isDerived(Value *value) const {
    auto *instruction = dyn_cast<Instruction>(value);
    return instruction && derived_.contains(instruction);
  }

  // The code generator may fold the address into such a use.
  static bool isAccess(const Use &use) {
    const User *user = use.getUser();
    if (isa<StoreInst>(user)) return use.getOperandNo() == StoreInst::getPointerOperandIndex();
    if (isa<AtomicCmpXchgInst, AtomicRMWInst>(user)) return use.getOperandNo() == 0;
    return isa<LoadInst, IntrinsicInst>(user);
  }

  bool isNearBase(Value &address) const {
    auto *offset = dyn_cast<GetElementPtrInst>(&address);
    APInt distance(64, 0);
    return offset && !isDerived(offset->getPointerOperand()) &&
           offset->accumulateConstantOffset(offset->getDataLayout(), distance) &&
           distance.abs().ule(kMaxDisplacement);
  }

  // It has the type of `value`. That of a merge gets its operands in `finish`.
  Value *baseOf(Value *value) {
    if (!isDerived(value)) return value;
    if (Value *known = bases_.lookup(value)) return known;
    auto *instruction = cast<Instruction>(value);
    Value *base;
    if (isOffset(*value)) {
      base = baseOf(instruction->getOperand(0));
      if (base->getType() != value->getType()) {
        base = IRBuilder<>(instruction)
                   .CreateVectorSplat(cast<VectorType>(value->getType())->getElementCount(), base);
      }
    } else {
      Instruction *copy = instruction->clone();
      copy->setName("base");
      copy->insertBefore(instruction->getIterator());
      unfinished_.push_back(copy);
      copies_.insert(copy);
      base = copy;
    }
    return bases_[value] = base;
  }

  SmallSetVector<Instruction *, 32> derived_;
  DenseMap<Value *, Value *> bases_;
  SmallPtrSet<Instruction *, 16> copies_;
  SmallVector<Instruction *> unfinished_;
};

// A jump from another stack has to find this one known again.
void rejoinAfter(CallBase &call) {
  IRBuilder<> builder(&call);
  Value *saved = createSlot(*call.getFunction(), builder.getPtrTy(), "frames");
  builder.CreateStore(callRuntime(builder, "tenure_end_of_frames", builder.getPtrTy(), {}), saved,
                      true);
  builder.SetInsertPoint(&*pointAfter(call));
  callRuntime(builder, "tenure_rejoin", builder.getVoidTy(),
              {builder.CreateLoad(builder.getPtrTy(), saved, true)});
}

bool runsForeignCode(const CallBase &call, CallKind kind) {
  if (call.isMustTailCall() || call.isInlineAsm()) return false;
  if (isa<IntrinsicInst>(call)) return isa<AnyMemIntrinsic>(call);
  return kind == CallKind::kNative || kind == CallKind::kLeaf;
}

void storeReferencesBefore(CallBase &call) {
  Function &function = *call.getFunction();
  DominatorTree dominators(function);
  SmallVector<Value *> values(make_pointer_range(function.args()));
  append_range(values, collect<Instruction>(function));
  IRBuilder<> builder(&call);
  for (Value *value : values) {
    if (!holdsReferences(value->getType()) || !dominators.dominates(value, &call)) continue;
    builder.CreateAlignedStore(value, createSlot(function, value->getType(), "kept"),
                               Align(kWordSize), true);
  }
}

void keepRoots(Function &function) {
  removeUnreachableBlocks(function);
  BaseKeeper keeper(function);
  SmallVector<CallBase *> setjmps;
  for (CallBase *call : collect<CallBase>(function)) {
    CallKind kind = classify(*call);
    if (operationOf(*call) == Operation::kPinSlot) continue;
    if (call->getIntrinsicID() == Intrinsic::var_annotation) {
      // What tenure.keep_alive has become.
      IRBuilder<> builder(call);
      hold(builder, call->getArgOperand(0));
      call->eraseFromParent();
    } else if (kind == CallKind::kReturnsTwice) {
      setjmps.push_back(call);
    } else if (runsForeignCode(*call, kind)) {
      keeper.holdArguments(*call);
    } else if (call->isMustTailCall() && mayMoveReturnAddress(function)) {
      // As in legalize_frames.cc.
      cast<CallInst>(call)->setTailCall();
    }
  }
  for (BasicBlock &block : function) keeper.run(block);
  keeper.finish();
  for (CallBase *call : setjmps) {
    storeReferencesBefore(*call);
    rejoinAfter(*call);
  }
}

}  // namespace

void KeepRootsPass::transform(Module &module, const Description &collector) {
  if (collector.hasStackTables()) return;
  for (Function *function : managedFunctions(module)) keepRoots(*function);
}

}  // namespace tenure
