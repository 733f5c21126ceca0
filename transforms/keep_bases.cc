// Lets a local variable that stays in memory hold a pointer outside its object.
//
// In a register such a pointer has a base, which statepoint rewriting finds. In a stack slot it is
// a root like any other, and leads to no object or to the wrong one. So a slot that is given
// derived pointers gets two more: one for their bases, which is a root, and one for their distances
// from those. A load adds the two, and so has a base again. The first slot keeps its stores, for
// copies and for a debugger.
//
// That is possible only while the function sees each access, so the slot's address must not escape.

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/passes.h"
#include "transforms/support/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

bool isOneReference(const Value *value) {
  return value->getType()->isPointerTy() && isReference(value->getType());
}

struct Variable {
  AllocaInst *slot;
  SmallVector<Instruction *> offsets;  // Each after its operand.
  SmallVector<Instruction *> writes;
  SmallVector<LoadInst *> loads;  // Those of one reference.
  bool isSplit = false;
};

std::optional<Variable> asVariable(AllocaInst &slot) {
  if (!holdsReferences(slot.getAllocatedType())) return std::nullopt;
  Variable variable = {&slot};
  for (SmallVector<Value *> pointers = {&slot}; !pointers.empty();) {
    for (Use &use : pointers.pop_back_val()->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      bool isFirst = use.getOperandNo() == 0;
      if (isa<GetElementPtrInst>(user)) {
        variable.offsets.push_back(user);
        pointers.push_back(user);
      } else if (auto *load = dyn_cast<LoadInst>(user)) {
        if (isOneReference(load) && !load->use_empty()) variable.loads.push_back(load);
      } else if ((isa<StoreInst>(user) && !isFirst) || (isa<MemIntrinsic>(user) && isFirst)) {
        variable.writes.push_back(user);
      } else if (!isa<MemTransferInst, LifetimeIntrinsic>(user)) {
        return std::nullopt;
      }
    }
  }
  return variable.loads.empty() ? std::nullopt : std::optional(std::move(variable));
}

class Splitter {
 public:
  explicit Splitter(Function &function) {
    for (AllocaInst *slot : collect<AllocaInst>(function)) {
      if (std::optional<Variable> variable = asVariable(*slot)) variables_.push_back(*variable);
    }
    if (!variables_.empty()) findDerived(function);
  }

  void run() {
    auto split = make_filter_range(variables_, std::mem_fn(&Variable::isSplit));
    for (Variable &variable : split) addSlots(variable);
    for (Variable &variable : split)
      for_each(variable.loads, [&](LoadInst *load) { rebuild(*load); });
    for (Variable &variable : split)
      for_each(variable.writes, [&](Instruction *write) { mirror(*write); });
    while (!unfinished_.empty()) {
      for (Use &use : unfinished_.pop_back_val()->operands()) use.set(baseOf(use));
    }
  }

 private:
  // The same place in the two other slots.
  struct Shadow {
    Value *base;
    Value *distance;
  };

  void findDerived(Function &function) {
    DenseMap<const User *, Variable *> written;
    for (Variable &variable : variables_) {
      for (Instruction *write : variable.writes) written[write] = &variable;
    }
    derived_.insert_range(collect<GetElementPtrInst>(
        function, [](const GetElementPtrInst &offset) { return isOneReference(&offset); }));
    for (size_t next = 0; next < derived_.size();) {
      for (User *user : derived_[next++]->users()) {
        if (isa<FreezeInst, PHINode, SelectInst>(user)) derived_.insert(user);
        Variable *variable = isa<StoreInst>(user) ? written.lookup(user) : nullptr;
        if (variable && !std::exchange(variable->isSplit, true))
          derived_.insert_range(variable->loads);
      }
    }
  }

  void addSlots(const Variable &variable) {
    AllocaInst &slot = *variable.slot;
    Type *type = slot.getAllocatedType();
    IRBuilder<> builder(&slot);
    uint64_t size = slot.getDataLayout().getTypeAllocSize(type);
    AllocaInst *bases = builder.CreateAlloca(type, slot.getArraySize(), "bases");
    AllocaInst *distances = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size),
                                                 slot.getArraySize(), "distances");
    for (AllocaInst *each : {bases, distances}) each->setAlignment(slot.getAlign());
    // A reference that was never set is null.
    Value *count = builder.CreateZExtOrTrunc(slot.getArraySize(), builder.getInt64Ty());
    builder.CreateMemSet(distances, builder.getInt8(0),
                         builder.CreateMul(count, builder.getInt64(size)), slot.getAlign());
    shadows_[&slot] = {bases, distances};
    for (Instruction *offset : variable.offsets) {
      Shadow start = shadows_.lookup(offset->getOperand(0));
      shadows_[offset] = {copyBefore(*offset, 0, start.base),
                          copyBefore(*offset, 0, start.distance)};
    }
  }

  static Instruction *copyBefore(Instruction &original, unsigned operand, Value *value) {
    Instruction *copy = original.clone();
    copy->setOperand(operand, value);
    copy->insertBefore(original.getIterator());
    return copy;
  }

  void rebuild(LoadInst &load) {
    IRBuilder<> builder(&load);
    Shadow shadow = shadows_.lookup(load.getPointerOperand());
    Value *distance =
        builder.CreateAlignedLoad(builder.getInt64Ty(), shadow.distance, load.getAlign(), true);
    Value *whole = builder.CreatePtrAdd(copyBefore(load, 0, shadow.base), distance);
    derived_.insert(whole);
    load.replaceAllUsesWith(whole);
  }

  // Whatever is not one reference is its own base.
  void mirror(Instruction &write) {
    IRBuilder<> builder(&write);
    if (auto *bulk = dyn_cast<MemIntrinsic>(&write)) {
      Shadow shadow = shadows_.lookup(bulk->getRawDest());
      auto *copy = dyn_cast<MemTransferInst>(bulk);
      auto source = copy ? shadows_.find(copy->getRawSource()) : shadows_.end();
      if (source == shadows_.end()) {
        copyBefore(write, 0, shadow.base);
        builder.CreateMemSet(shadow.distance, builder.getInt8(0), bulk->getLength(), {}, true);
      } else {
        copyBefore(write, 0, shadow.base)->setOperand(1, source->second.base);
        copyBefore(write, 0, shadow.distance)->setOperand(1, source->second.distance);
      }
      return;
    }
    auto &store = cast<StoreInst>(write);
    Shadow shadow = shadows_.lookup(store.getPointerOperand());
    Value *value = store.getValueOperand(), *base = baseOf(value);
    copyBefore(store, 1, shadow.base)->setOperand(0, base);
    if (base == value) {
      builder.CreateMemSet(shadow.distance, builder.getInt8(0),
                           store.getDataLayout().getTypeStoreSize(value->getType()), {}, true);
    } else {
      builder.CreateAlignedStore(builder.CreatePtrDiff(builder.getInt8Ty(), value, base),
                                 shadow.distance, store.getAlign(), true);
    }
  }

  // The same choice among the bases of its operands gives the base of a phi or a select.
  Value *baseOf(Value *value) {
    while (isa<GetElementPtrInst>(value) && derived_.contains(value))
      value = cast<User>(value)->getOperand(0);
    if (!derived_.contains(value)) return value;
    Value *&base = bases_[value];
    if (!base) {
      Instruction *copy = cast<Instruction>(value)->clone();
      copy->insertBefore(cast<Instruction>(value)->getIterator());
      unfinished_.push_back(copy);
      base = copy;
    }
    return base;
  }

  SmallVector<Variable, 0> variables_;
  SmallSetVector<Value *, 16> derived_;
  DenseMap<Value *, Shadow> shadows_;
  DenseMap<Value *, Value *> bases_;
  SmallVector<Instruction *> unfinished_;
};

}  // namespace

void KeepBasesPass::transform(Module &module, const Description & /*collector*/) {
  for (Function *function : managedFunctions(module)) {
    removeUnreachableBlocks(*function);
    Splitter(*function).run();
  }
}

}  // namespace tenure
