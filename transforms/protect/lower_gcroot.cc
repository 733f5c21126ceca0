// Turns llvm.gcroot, llvm.gcread and llvm.gcwrite into managed IR.
//
// These intrinsics take raw pointers, and code that uses them may keep raw copies of what a root
// holds. So a root of raw type pins its object, which is right whether or not the code reloads
// after each call. A root of reference type is a root already, and only has to stay in memory.

#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/slot_pointers.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

Value *asReference(IRBuilderBase &builder, Value *raw) {
  auto *conversion = dyn_cast<AddrSpaceCastInst>(raw);
  if (conversion && isReference(conversion->getSrcTy())) return conversion->getOperand(0);
  return builder.CreateAddrSpaceCast(raw, referenceType(builder.getContext()));
}

bool holdsRawPointers(Type *type) {
  return type->isPtrOrPtrVectorTy() ? !isReference(type)
                                    : any_of(type->subtypes(), holdsRawPointers);
}

void lowerRoot(IntrinsicInst &root) {
  auto *slot = cast<AllocaInst>(root.getArgOperand(0)->stripPointerCasts());
  Type *type = slot->getAllocatedType();
  bool pins = !holdsReferences(type) || holdsRawPointers(type);
  IRBuilder<> builder(&root);
  createOperation(builder, pins ? Operation::kPinSlot : Operation::kEscape, builder.getVoidTy(),
                  {slot});
  // A store may be there only to keep an object alive, so none is dead.
  for (Value *pointer : pointersInto(*slot)) {
    for (User *user : pointer->users()) {
      auto *store = dyn_cast<StoreInst>(user);
      if (store && store->getPointerOperand() == pointer) store->setVolatile(true);
    }
  }
}

void lowerRead(IntrinsicInst &read) {
  IRBuilder<> builder(&read);
  Value *loaded = builder.CreateLoad(referenceType(read.getContext()),
                                     asReference(builder, read.getArgOperand(1)));
  read.replaceAllUsesWith(builder.CreateAddrSpaceCast(loaded, read.getType()));
}

void lowerWrite(IntrinsicInst &write) {
  IRBuilder<> builder(&write);
  Value *value = asReference(builder, write.getArgOperand(0));
  builder.CreateStore(value, asReference(builder, write.getArgOperand(2)));
}

}  // namespace

void LowerGcRootPass::transform(Module &module, const Description & /*collector*/) {
  if (!usesRawReferences(module)) return;
  recordRawReferences(module);
  for (Function *function : managedFunctions(module)) {
    for (IntrinsicInst *call : collect<IntrinsicInst>(*function)) {
      switch (call->getIntrinsicID()) {
        case Intrinsic::gcroot:
          lowerRoot(*call);
          break;
        case Intrinsic::gcread:
          lowerRead(*call);
          break;
        case Intrinsic::gcwrite:
          lowerWrite(*call);
          break;
        default:
          continue;
      }
      call->eraseFromParent();
    }
  }
}

}  // namespace tenure
