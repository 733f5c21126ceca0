#include "transforms/analysis/raw_accesses.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

// Keeps the work for one address constant. It also ends a cycle in unreachable code.
constexpr int kMaxOffsets = 64;

Value *asReference(IRBuilderBase &builder, Value *raw) {
  auto *address = dyn_cast<GetElementPtrInst>(raw);
  if (!address) return cast<AddrSpaceCastInst>(raw)->getOperand(0);
  return builder.CreateGEP(address->getSourceElementType(),
                           asReference(builder, address->getPointerOperand()),
                           SmallVector<Value *>(address->indices()), "", address->getNoWrapFlags());
}

// In a sum or difference of an address and a number, the index of the address.
std::optional<unsigned> addressTerm(const Value *sum, const AddressFlow &flow) {
  if (!isa<AddOperator, SubOperator>(sum)) return std::nullopt;
  bool left = flow.contains(cast<User>(sum)->getOperand(0));
  bool right = flow.contains(cast<User>(sum)->getOperand(1));
  if (left == right || (right && isa<SubOperator>(sum))) return std::nullopt;
  return right;
}

// An intrinsic's name depends on the types of its pointers.
void redeclare(IntrinsicInst &call) {
  auto *type = FunctionType::get(
      call.getType(), map_to_vector(call.args(), [](const Use &use) { return use->getType(); }),
      false);
  SmallVector<Type *> overloads;
  Intrinsic::getIntrinsicSignature(call.getIntrinsicID(), type, overloads);
  call.setCalledFunction(
      Intrinsic::getOrInsertDeclaration(call.getModule(), call.getIntrinsicID(), overloads));
}

}  // namespace

bool isAccessedAddress(const Use &use) {
  const User *user = use.getUser();
  unsigned index = use.getOperandNo();
  if (isa<StoreInst>(user)) return index == StoreInst::getPointerOperandIndex();
  if (isa<AnyMemTransferInst>(user)) return index <= 1;
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, AnyMemSetInst>(user) && index == 0;
}

bool isOffsetFromReference(const Value *raw) {
  for (int offsets = 0; isa<GetElementPtrInst>(raw) && offsets < kMaxOffsets; ++offsets) {
    raw = cast<User>(raw)->getOperand(0);
  }
  const auto *conversion = dyn_cast<AddrSpaceCastInst>(raw);
  return conversion && isReference(conversion->getSrcTy());
}

bool isSumWithReference(const Value *address, const AddressFlow &flow) {
  for (int terms = 0; terms < kMaxOffsets; ++terms) {
    std::optional<unsigned> index = addressTerm(address, flow);
    if (!index) break;
    address = cast<User>(address)->getOperand(*index);
  }
  const auto *conversion = dyn_cast<PtrToIntInst>(address);
  return conversion &&
         (isReference(conversion->getSrcTy()) || isOffsetFromReference(conversion->getOperand(0)));
}

Value *rebuildReference(IRBuilderBase &builder, Value *address, const AddressFlow &flow) {
  auto *step = cast<User>(address);
  std::optional<unsigned> index = addressTerm(address, flow);
  if (!index) {
    Value *pointer = step->getOperand(0);
    return isReference(pointer->getType()) ? pointer : asReference(builder, pointer);
  }
  Value *offset = step->getOperand(1 - *index);
  Value *reference = rebuildReference(builder, step->getOperand(*index), flow);
  return builder.CreatePtrAdd(reference,
                              isa<SubOperator>(step) ? builder.CreateNeg(offset) : offset);
}

void accessThroughReferences(Function &function) {
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction *instruction : collect<Instruction>(function)) {
    bool changed = false;
    for (Use &use : instruction->operands()) {
      if (!isAccessedAddress(use) || !isOffsetFromReference(use)) continue;
      IRBuilder<> builder(instruction);
      replaced.emplace_back(use.get());
      use.set(asReference(builder, use));
      changed = true;
    }
    if (changed && isa<IntrinsicInst>(instruction)) redeclare(cast<IntrinsicInst>(*instruction));
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

}  // namespace tenure
