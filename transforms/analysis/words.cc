#include "transforms/analysis/words.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "transforms/analysis/addresses.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

bool hasRoomForWord(Type *type, SmallPtrSetImpl<Type *> &seen) {
  if (type->isAggregateType()) {
    return seen.insert(type).second && (!type->isArrayTy() || type->getArrayNumElements() != 0) &&
           any_of(type->subtypes(), [&](Type *part) { return hasRoomForWord(part, seen); });
  }
  if (type->isScalableTy() || isReference(type)) return false;
  return type->isPtrOrPtrVectorTy() || type->getScalarType()->isDoubleTy() ||
         (type->isIntOrIntVectorTy() && type->getScalarSizeInBits() % 64 == 0);
}

bool isMasked(const Value &value) {
  const auto *call = dyn_cast<IntrinsicInst>(&value);
  return call && call->getCalledFunction()->getName().starts_with("llvm.masked.");
}

bool isSource(const Value &value) {
  if (const auto *argument = dyn_cast<Argument>(&value))
    return !argument->hasPointeeInMemoryValueAttr() && !argument->hasNonNullAttr();
  if (const auto *conversion = dyn_cast<CastInst>(&value))
    return isReference(conversion->getSrcTy());
  return isa<IntrinsicInst>(value)
             ? isMasked(value)
             : isa<AtomicCmpXchgInst, AtomicRMWInst, CallBase, LoadInst, VAArgInst>(value);
}

// Whether the user of `use` may be the same word.
bool carries(const Use &use) {
  const auto *user = cast<Instruction>(use.getUser());
  if (!tenure::hasRoomForWord(user->getType())) return false;
  switch (user->getOpcode()) {
    case Instruction::Sub:
      return use.getOperandNo() == 0;
    case Instruction::AShr:
    case Instruction::LShr:
    case Instruction::Shl:
      return user->getType()->getScalarSizeInBits() > 64 ||
             match(user->getOperand(1), m_SpecificInt(16));
    case Instruction::Add:
    case Instruction::And:
    case Instruction::BitCast:
    case Instruction::ExtractElement:
    case Instruction::ExtractValue:
    case Instruction::Freeze:
    case Instruction::InsertElement:
    case Instruction::InsertValue:
    case Instruction::IntToPtr:
    case Instruction::Or:
    case Instruction::PHI:
    case Instruction::PtrToInt:
    case Instruction::Select:
    case Instruction::ShuffleVector:
    case Instruction::Trunc:
    case Instruction::Xor:
    case Instruction::ZExt:
      return true;
    default:
      return false;
  }
}

// A comparison counts, since the other word may be loaded after a move.
bool isSink(const Use &use) {
  const User *user = use.getUser();
  unsigned index = use.getOperandNo();
  if (isa<StoreInst>(user)) return index == 0;
  if (isa<AtomicCmpXchgInst, AtomicRMWInst>(user)) return index != 0;
  if (const auto *comparison = dyn_cast<ICmpInst>(user))
    return comparison->isEquality() && !isa<Constant>(comparison->getOperand(1 - index));
  if (const auto *call = dyn_cast<CallBase>(user))
    return isa<IntrinsicInst>(call) ? isMasked(*call) : call->isArgOperand(&use);
  return isa<ReturnInst>(user) || makesReference(*user);
}

void forEachWordAt(IRBuilderBase &builder, Value *value, uint64_t offset,
                   function_ref<void(uint64_t, Value *)> visit) {
  Type *type = value->getType();
  if (!tenure::hasRoomForWord(type)) return;
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  if (type->isAggregateType()) {
    auto *record = dyn_cast<StructType>(type);
    for (unsigned index :
         seq<unsigned>(record ? record->getNumElements() : type->getArrayNumElements())) {
      Type *part = type->getContainedType(record ? index : 0);
      if (!tenure::hasRoomForWord(part)) continue;
      uint64_t start = record ? layout.getStructLayout(record)->getElementOffset(index)
                              : index * layout.getTypeAllocSize(part);
      forEachWordAt(builder, builder.CreateExtractValue(value, index), offset + start, visit);
    }
    return;
  }
  if (type->isPtrOrPtrVectorTy())
    value = builder.CreatePtrToInt(value, type->getWithNewType(builder.getInt64Ty()));
  unsigned count = layout.getTypeSizeInBits(value->getType()) / 64;
  if (count == 1) return visit(offset, builder.CreateBitCast(value, builder.getInt64Ty()));
  value = builder.CreateBitCast(value, FixedVectorType::get(builder.getInt64Ty(), count));
  for (unsigned lane : seq(count))
    visit(offset + lane * kWordSize, builder.CreateExtractElement(value, lane));
}

}  // namespace

bool hasRoomForWord(Type *type) {
  SmallPtrSet<Type *, 8> seen;
  return hasRoomForWord(type, seen);
}

SmallSetVector<Value *, 16> findWords(Function &function) {
  SmallSetVector<Value *, 16> copies;
  auto addIfSource = [&](Value &value) {
    if (hasRoomForWord(value.getType()) && isSource(value)) copies.insert(&value);
  };
  for_each(function.args(), addIfSource);
  for_each(instructions(function), addIfSource);
  SmallSetVector<Value *, 16> words;
  for (size_t next = 0; next < copies.size(); ++next) {
    for (Use &use : copies[next]->uses()) {
      if (carries(use)) copies.insert(use.getUser());
      if (isSink(use)) words.insert(use.get());
    }
  }
  for (size_t next = 0; next < words.size(); ++next) {
    auto *instruction = dyn_cast<Instruction>(words[next]);
    if (!instruction) continue;
    for (Use &operand : instruction->operands()) {
      if (copies.contains(operand) && carries(operand)) words.insert(operand);
    }
  }
  return words;
}

void forEachWord(IRBuilderBase &builder, Value *value,
                 function_ref<void(uint64_t, Value *)> visit) {
  forEachWordAt(builder, value, 0, visit);
}

bool isBoxing(const Value &address) {
  return address.getType()->isIntegerTy(64) && all_of(address.uses(), [](const Use &use) {
           const APInt *bits;
           const auto *user = dyn_cast<BinaryOperator>(use.getUser());
           if (ignoresAddress(use)) return true;
           if (!user) return false;
           const Value *other = user->getOperand(1 - use.getOperandNo());
           if (!match(other, m_APInt(bits))) {
             return user->getOpcode() == Instruction::Or &&
                    computeKnownBits(other, user->getDataLayout()).countMinTrailingZeros() >=
                        static_cast<unsigned>(popcount(kWordAddressBits));
           }
           // A box may first cut the address to its 48 bits.
           if (user->getOpcode() == Instruction::And)
             return *bits == kWordAddressBits && isBoxing(*user);
           return is_contained({Instruction::Add, Instruction::Or, Instruction::Xor},
                               user->getOpcode()) &&
                  !bits->isZero() && (bits->getZExtValue() & kWordAddressBits) < kWordSize &&
                  bits->ugt(kWordAddressBits);
         });
}

}  // namespace tenure
