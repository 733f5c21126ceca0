#include "transforms/analysis/slot_pointers.h"

#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/locals.h"

namespace tenure {

using namespace llvm;

SmallSetVector<Value *, 16> pointersInto(Value &slot) {
  SmallSetVector<Value *, 16> pointers;
  SmallPtrSet<AllocaInst *, 4> variables;
  pointers.insert(&slot);
  for (size_t i = 0; i < pointers.size(); ++i) {
    for (Use &use : pointers[i]->uses()) {
      User *user = use.getUser();
      bool isFirst = use.getOperandNo() == 0;
      if (isa<CastInst, ExtractValueInst, FreezeInst, InsertValueInst, PHINode, SelectInst>(user) ||
          (isFirst && isa<GetElementPtrInst, IntrinsicInst>(user) &&
           user->getType()->isPtrOrPtrVectorTy())) {
        pointers.insert(user);
      } else if (isFirst && isa<StoreInst>(user)) {
        auto *variable = dyn_cast<AllocaInst>(user->getOperand(1));
        if (!variable || !variables.insert(variable).second || !isLocalVariable(*variable))
          continue;
        for (User *access : variable->users()) {
          if (isa<LoadInst>(access)) pointers.insert(access);
        }
      }
    }
  }
  return pointers;
}

}  // namespace tenure
