// Respellings of one operand. Each puts a detour just before the user, which ends in the same
// value.

#include "fuzz/respelling/contract.h"
#include "fuzz/respelling/respellings.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"
#include "transforms/ir/managed_ir.h"

namespace tenure::fuzz {
namespace {

using namespace llvm;

using Builder = IRBuilder<NoFolder>;
using Detour = Value *(Builder &, Value *, Choices &);
using Filter = function_ref<bool(const Use &use, bool allowsSafepoint)>;

void respell(Module &module, Choices &choices, int rarity, Filter applies, Detour detour) {
  for (Function *function : functionsToRespell(module)) {
    DenseSet<const Instruction *> addressRegions = findAddressRegions(*function);
    for (Instruction *user : collect<Instruction>(*function)) {
      for (Use &use : user->operands()) {
        if (!applies(use, !addressRegions.contains(user)) || !choices.oneIn(rarity)) continue;
        Builder builder(user);
        use.set(detour(builder, use, choices));
      }
    }
  }
}

bool isAnyOperand(const Use &use, bool /*allowsSafepoint*/) { return mayReplace(use); }

// LLVM's verifier looks through the casts on the slot of llvm.gcroot.
bool isPointer(const Use &use, bool /*allowsSafepoint*/) {
  const auto *call = dyn_cast<CallBase>(use.getUser());
  bool isRoot = call && call->getIntrinsicID() == Intrinsic::gcroot && use.getOperandNo() == 0;
  return isRoot || (use->getType()->isPointerTy() && mayReplace(use));
}

bool isCallee(const Use &use) {
  const auto *call = dyn_cast<CallBase>(use.getUser());
  return call && call->isCallee(&use) && mayReplace(use);
}

// The other member of a pair.
Constant *anyFiller(Builder &builder, Choices &choices) {
  return choices.pick<Constant *>({Constant::getNullValue(referenceType(builder.getContext())),
                                   builder.getInt64(7), Constant::getNullValue(builder.getPtrTy()),
                                   ConstantFP::get(builder.getDoubleTy(), 0.5)});
}

Type *pairType(Value *value, unsigned index, Constant *filler) {
  return index == 0 ? StructType::get(value->getType(), filler->getType())
                    : StructType::get(filler->getType(), value->getType());
}

Value *makePair(Builder &builder, Value *value, unsigned index, Constant *filler) {
  Value *pair = PoisonValue::get(pairType(value, index, filler));
  return builder.CreateInsertValue(builder.CreateInsertValue(pair, value, index), filler,
                                   1 - index);
}

Value *viaBitcast(Builder &builder, Value *value, Choices & /*choices*/) {
  return builder.Insert(new BitCastInst(value, value->getType()));
}

Value *viaZeroOffset(Builder &builder, Value *value, Choices &choices) {
  if (choices.flip()) return builder.CreateGEP(builder.getInt8Ty(), value, builder.getInt64(0));
  return builder.CreateConstGEP2_32(ArrayType::get(builder.getInt64Ty(), 0), value, 0, 0);
}

Value *viaPhi(Builder &builder, Value *value, Choices & /*choices*/) {
  BasicBlock *before = builder.GetInsertBlock();
  BasicBlock *after = before->splitBasicBlock(builder.GetInsertPoint());
  builder.SetInsertPoint(after, after->begin());
  PHINode *phi = builder.CreatePHI(value->getType(), 1);
  phi->addIncoming(value, before);
  return phi;
}

Value *viaSelect(Builder &builder, Value *value, Choices &choices) {
  Value *other = choices.flip() ? value : Constant::getNullValue(value->getType());
  return choices.flip() ? builder.CreateSelect(builder.getTrue(), value, other)
                        : builder.CreateSelect(builder.getFalse(), other, value);
}

Value *viaFreeze(Builder &builder, Value *value, Choices & /*choices*/) {
  return builder.CreateFreeze(value);
}

Value *viaAggregate(Builder &builder, Value *value, Choices &choices) {
  unsigned index = choices.below(2);
  return builder.CreateExtractValue(makePair(builder, value, index, anyFiller(builder, choices)),
                                    index);
}

Value *viaLocal(Builder &builder, Value *value, Choices &choices) {
  BasicBlock &entry = builder.GetInsertBlock()->getParent()->front();
  Value *slot = Builder(&entry.front()).CreateAlloca(value->getType());
  bool isVolatile = !choices.oneIn(4);
  builder.CreateStore(value, slot, isVolatile);
  return builder.CreateLoad(value->getType(), slot, isVolatile);
}

// The function is external, so that the optimizer leaves its result whole.
Value *viaResult(Builder &builder, Value *value, Choices &choices) {
  Function *caller = builder.GetInsertBlock()->getParent();
  unsigned index = choices.below(2);
  Constant *filler = anyFiller(builder, choices);
  Type *type = value->getType();
  FunctionType *signature = FunctionType::get(pairType(value, index, filler), type, false);
  std::string name;
  raw_string_ostream(name) << "pair." << index << "." << *type << "." << *filler->getType();
  auto *pair =
      cast<Function>(caller->getParent()->getOrInsertFunction(name, signature).getCallee());
  if (pair->empty()) {
    pair->setGC(caller->getGC());
    pair->addFnAttr(Attribute::NoInline);
    Builder body(BasicBlock::Create(builder.getContext(), "", pair));
    body.CreateRet(makePair(body, pair->getArg(0), index, filler));
  }
  return builder.CreateExtractValue(builder.CreateCall(pair, value), index);
}

}  // namespace

void throughBitcasts(Module &module, Choices &choices, int rarity) {
  respell(module, choices, rarity, isPointer, viaBitcast);
}

void throughZeroOffsets(Module &module, Choices &choices, int rarity) {
  respell(module, choices, rarity, isPointer, viaZeroOffset);
}

void throughPhis(Module &module, Choices &choices, int rarity) {
  // A slot is static only in the first block, and llvm.gcroot belongs there too.
  auto applies = [](const Use &use, bool /*allowsSafepoint*/) {
    return mayReplace(use) && !cast<Instruction>(use.getUser())->getParent()->isEntryBlock();
  };
  respell(module, choices, rarity, applies, viaPhi);
}

void throughSelects(Module &module, Choices &choices, int rarity) {
  respell(module, choices, rarity, isAnyOperand, viaSelect);
}

void throughFreezes(Module &module, Choices &choices, int rarity) {
  respell(module, choices, rarity, isAnyOperand, viaFreeze);
}

void throughAggregates(Module &module, Choices &choices, int rarity) {
  respell(module, choices, rarity, isAnyOperand, viaAggregate);
}

void throughLocals(Module &module, Choices &choices, int rarity) {
  auto applies = [](const Use &use, bool /*allowsSafepoint*/) {
    return mayReplace(use) && mayHideOrigin(use);
  };
  respell(module, choices, rarity, applies, viaLocal);
}

void throughResults(Module &module, Choices &choices, int rarity) {
  auto applies = [](const Use &use, bool allowsSafepoint) {
    // One of these functions would come to call itself.
    bool isInPair = cast<Instruction>(use.getUser())->getFunction()->getName().starts_with("pair.");
    return allowsSafepoint && !isInPair && mayReplace(use) && mayCrossFunctions(use);
  };
  respell(module, choices, rarity, applies, viaResult);
}

void callThroughPointers(Module &module, Choices &choices, int rarity) {
  auto applies = [](const Use &use, bool allowsSafepoint) {
    return allowsSafepoint && isCallee(use);
  };
  respell(module, choices, rarity, applies, choices.flip() ? viaResult : viaLocal);
}

}  // namespace tenure::fuzz
