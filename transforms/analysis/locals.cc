#include "transforms/analysis/locals.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/normal_form.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {
namespace {

using namespace llvm;

bool isPunnable(Type *type) { return type->isIntegerTy(64) || type->isPointerTy(); }

void replaceLoad(LoadInst &load, Value *value) {
  load.replaceAllUsesWith(value);
  if (!load.isVolatile()) load.eraseFromParent();
}

bool keepsItsType(const AllocaInst &variable) {
  return all_of(variable.users(), [&](const User *user) {
    return !isa<LoadInst, StoreInst>(user) || getLoadStoreType(user) == variable.getAllocatedType();
  });
}

class Forwarder {
 public:
  explicit Forwarder(Function &function)
      : function_(function), setjmps_(collect<CallBase>(function, isSetjmp)) {
    for (CallBase *call : setjmps_) {
      BasicBlock::iterator after = pointAfter(*call);
      BasicBlock *block = after->getParent();
      afterSetjmp_.insert_range(make_pointer_range(make_range(after, block->end())));
      for (BasicBlock *next : successors(block)) {
        for (BasicBlock *later : depth_first_ext(next, laterBlocks_)) {
          afterSetjmp_.insert_range(make_pointer_range(*later));
        }
      }
    }
  }

  void forward(AllocaInst &variable) {
    bool changes = changesAfterSetjmp(variable);
    if (!changes && !isVolatile(variable) && !holdsReferences(variable.getAllocatedType())) {
      if (findDVRDeclares(&variable).empty()) return promoted_.push_back(&variable);
      shown_.push_back(&variable);
    }
    AllocaInst &twin = addTwin(variable);
    if (!changes) return;
    for (CallBase *call : setjmps_) {
      IRBuilder<> builder(&*pointAfter(*call));
      builder.CreateStore(builder.CreateLoad(variable.getAllocatedType(), &variable), &twin);
    }
  }

  // What setjmp's second return finds is the earlier value or some other, as after a branch.
  void dissolve(AllocaInst &variable) {
    for (User *user : variable.users()) {
      if (auto *load = dyn_cast<LoadInst>(user)) load->setVolatile(false);
      if (auto *store = dyn_cast<StoreInst>(user)) store->setVolatile(false);
    }
    promoted_.push_back(&variable);
    Type *type = variable.getAllocatedType();
    if (holdsReferences(type) || !changesAfterSetjmp(variable)) return;
    for (CallBase *call : setjmps_) {
      IRBuilder<> builder(&*pointAfter(*call));
      Value *isFirst = builder.CreateFreeze(PoisonValue::get(builder.getInt1Ty()));
      builder.CreateStore(builder.CreateSelect(isFirst, builder.CreateLoad(type, &variable),
                                               Constant::getNullValue(type)),
                          &variable);
    }
  }

  void finish() {
    if (promoted_.empty()) return;
    DominatorTree dominators(function_);
    PromoteMemToReg(promoted_, dominators);
    dropRepetitions(function_);
    if (!shown_.empty()) dropStoresOfAddresses();
  }

 private:
  // Storing an object's address would fix the object, and only a debugger reads these slots.
  void dropStoresOfAddresses() {
    AddressFlow flow(function_, [](const Value &value) {
      return takesAddress(value) || operationOf(value) == Operation::kPin;
    });
    for (AllocaInst *variable : shown_) {
      for (User *user : make_early_inc_range(variable->users())) {
        auto *store = dyn_cast<StoreInst>(user);
        if (store && flow.contains(store->getValueOperand())) store->eraseFromParent();
      }
    }
  }

  bool changesAfterSetjmp(const AllocaInst &variable) const {
    return any_of(variable.users(), [&](const User *user) {
      return isa<StoreInst>(user) && afterSetjmp_.contains(user);
    });
  }

  // A second slot gets each store too, takes over the loads, and is promoted.
  AllocaInst &addTwin(AllocaInst &variable) {
    Type *type = variable.getAllocatedType();
    AllocaInst *twin = IRBuilder<>(&variable).CreateAlloca(type, nullptr, variable.getName());
    for (User *user : to_vector(variable.users())) {
      IRBuilder<> builder(cast<Instruction>(user));
      if (auto *load = dyn_cast<LoadInst>(user))
        replaceLoad(*load, builder.CreateLoad(type, twin));
      else if (auto *store = dyn_cast<StoreInst>(user))
        builder.CreateStore(store->getValueOperand(), twin);
    }
    promoted_.push_back(twin);
    return *twin;
  }

  Function &function_;
  SmallVector<CallBase *> setjmps_;
  df_iterator_default_set<BasicBlock *> laterBlocks_;
  DenseSet<const Value *> afterSetjmp_;
  SmallVector<AllocaInst *> promoted_;
  SmallVector<AllocaInst *> shown_;
};

bool isRead(const AllocaInst &variable) {
  return any_of(variable.users(),
                [](const User *user) { return isa<LoadInst>(user) && !user->use_empty(); });
}

}  // namespace

bool isLocalVariable(const AllocaInst &slot) {
  return slot.isStaticAlloca() && all_of(slot.uses(), [](const Use &use) {
           const auto *user = cast<Instruction>(use.getUser());
           return isa<LoadInst>(user) || user->isLifetimeStartOrEnd() ||
                  (isa<StoreInst>(user) && use.getOperandNo() == 1);
         });
}

bool isPrivate(const AllocaInst &slot) {
  SmallSetVector<const Value *, 8> pointers;
  pointers.insert(&slot);
  for (size_t next = 0; next < pointers.size(); ++next) {
    for (const Use &use : pointers[next]->uses()) {
      const User *user = use.getUser();
      if (isa<GetElementPtrInst>(user)) {
        pointers.insert(user);
      } else if (isa<StoreInst>(user) ? use.getOperandNo() == 0
                                      : !isa<LifetimeIntrinsic, LoadInst, MemIntrinsic>(user)) {
        return false;
      }
    }
  }
  return true;
}

bool isVolatile(const AllocaInst &variable) {
  return any_of(variable.users(),
                [](const User *user) { return cast<Instruction>(user)->isVolatile(); });
}

void forwardPuns(Function &function) {
  SmallVector<AllocaInst *> locals = collect<AllocaInst>(function, isLocalVariable);
  SmallPtrSet<Value *, 16> slots(locals.begin(), locals.end());
  for (BasicBlock &block : function) {
    SmallDenseMap<Value *, Value *> contents;
    for (Instruction &instruction : make_early_inc_range(block)) {
      if (isSetjmp(instruction)) contents.clear();
      Value *slot = getLoadStorePointerOperand(&instruction);
      if (!slot || !slots.contains(slot)) continue;
      if (auto *store = dyn_cast<StoreInst>(&instruction)) {
        contents[slot] = store->getValueOperand();
        continue;
      }
      Value *stored = contents.lookup(slot);
      Type *type = instruction.getType();
      if (!stored || !isPunnable(stored->getType()) || !isPunnable(type) ||
          isReference(stored->getType()) == isReference(type)) {
        continue;
      }
      auto *converted = CastInst::Create(CastInst::getCastOpcode(stored, false, type, false),
                                         stored, type, "", instruction.getIterator());
      converted->takeName(&instruction);
      converted->setDebugLoc(instruction.getDebugLoc());
      replaceLoad(cast<LoadInst>(instruction), converted);
    }
  }
}

void forwardLocals(Function &function, function_ref<bool(const AllocaInst &)> wanted) {
  SmallVector<AllocaInst *> variables = collect<AllocaInst>(function, [&](const AllocaInst &slot) {
    return isLocalVariable(slot) && wanted(slot) && keepsItsType(slot) && isRead(slot);
  });
  Forwarder forwarder(function);
  for (AllocaInst *variable : variables) forwarder.forward(*variable);
  forwarder.finish();
}

void dissolveLocals(Function &function) {
  forwardPuns(function);
  Forwarder forwarder(function);
  for (AllocaInst *variable : collect<AllocaInst>(function, isLocalVariable)) {
    if (keepsItsType(*variable)) {
      forwarder.dissolve(*variable);
    } else if (!isRead(*variable)) {
      for (User *user : make_early_inc_range(variable->users())) {
        cast<Instruction>(user)->eraseFromParent();
      }
    }
  }
  forwarder.finish();
}

}  // namespace tenure
