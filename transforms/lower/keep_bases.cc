// Lets a local variable that stays in memory hold a pointer outside its object.
//
// In a register such a pointer has a base, which tenure-statepoints finds. In a stack slot it is
// a root like any other, and leads to no object or to the wrong one. So a slot that is given
// derived pointers gets two more: one for their bases, which is a root, and one for their distances
// from those. A load adds the two, and so has a base again. The first slot keeps its stores, for
// copies and for a debugger.
//
// That is possible only while the function sees each access, so the slot's address must not escape.
// The optimizer may lose track of it, as when it merges the stores to two arrays. So the pass runs
// before the optimizer where a slot is sure to stay in memory, and after it for those that have.

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/analysis/bases.h"
#include "transforms/analysis/copies.h"
#include "transforms/ir/aggregates.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

// A stack slot, or several whose addresses meet in a phi or a select.
struct Variable {
  SmallVector<AllocaInst *, 1> slots;
  SmallVector<Instruction *> addresses;  // Offsets, freezes, phis and selects.
  SmallVector<Instruction *> writes;
  SmallVector<LoadInst *> loads;          // Those of references.
  SmallVector<MemTransferInst *> copies;  // Those that read it.
  bool escapes = false;
  bool staysInMemory = false;
  bool isSplit = false;
};

bool isAddress(const Value &value) {
  return isa<FreezeInst, GetElementPtrInst, PHINode, SelectInst>(value);
}

// Whether LLVM may fail to put a slot in registers because of this, the slot itself or a use.
bool keepsSlotInMemory(Instruction &user) {
  if (auto *slot = dyn_cast<AllocaInst>(&user)) return !slot->isStaticAlloca();
  if (auto *offset = dyn_cast<GetElementPtrInst>(&user)) return !offset->hasAllConstantIndices();
  std::optional<BulkOperation> bulk = BulkOperation::of(user);
  return isAddress(user) || user.isVolatile() || (bulk && !isShort(*bulk));
}

void addAccess(Variable &variable, Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  bool isFirst = use.getOperandNo() == 0;
  variable.staysInMemory |= keepsSlotInMemory(*user);
  if (auto *load = dyn_cast<LoadInst>(user)) {
    if (holdsReferences(load->getType()) && !load->use_empty()) variable.loads.push_back(load);
  } else if ((isa<StoreInst>(user) && !isFirst) || (isa<MemIntrinsic>(user) && isFirst)) {
    variable.writes.push_back(user);
  } else if (auto *copy = dyn_cast<MemTransferInst>(user)) {
    variable.copies.push_back(copy);
  } else if (!isa<ICmpInst, LifetimeIntrinsic>(user)) {
    variable.escapes = true;
  }
}

// Follows addresses from `first` both ways, and adds all that it finds to `seen`.
Variable findVariable(AllocaInst &first, SmallPtrSetImpl<Value *> &seen) {
  Variable variable;
  for (SmallVector<Value *> pending = {&first}; !pending.empty();) {
    Value *pointer = pending.pop_back_val();
    auto *slot = dyn_cast<AllocaInst>(pointer);
    if (slot ? !holdsReferences(slot->getAllocatedType()) : !isAddress(*pointer)) {
      variable.escapes = true;
      continue;
    }
    if (!seen.insert(pointer).second) continue;
    auto *own = cast<Instruction>(pointer);
    slot ? variable.slots.push_back(slot) : variable.addresses.push_back(own);
    variable.staysInMemory |= keepsSlotInMemory(*own);
    for (Value *operand : own->operands()) {
      if (operand->getType()->isPtrOrPtrVectorTy()) pending.push_back(operand);
    }
    for (Use &use : own->uses()) {
      isAddress(*use.getUser()) ? pending.push_back(use.getUser()) : addAccess(variable, use);
    }
  }
  return variable;
}

Value *memberAt(IRBuilderBase &builder, Value *whole, const Path &path) {
  return path.empty() ? whole : builder.CreateExtractValue(whole, path);
}

// Where that member lies in a value of `type` at `address`.
Value *addressOfMember(IRBuilderBase &builder, Value *address, Type *type, const Path &path) {
  SmallVector<Value *> indices = {builder.getInt32(0)};
  for (unsigned index : path) indices.push_back(builder.getInt32(index));
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  return builder.CreatePtrAdd(address,
                              builder.getInt64(layout.getIndexedOffsetInType(type, indices)));
}

class Splitter {
 public:
  Splitter(Function &function, bool isOptimized) : isOptimized_(isOptimized) {
    SmallPtrSet<Value *, 32> seen;
    for (AllocaInst *slot : collect<AllocaInst>(function)) {
      Variable variable = findVariable(*slot, seen);
      bool isRead = !variable.loads.empty() || !variable.copies.empty();
      if (isRead && !variable.escapes) variables_.push_back(std::move(variable));
    }
    if (!variables_.empty()) findDerived(function);
  }

  void run() {
    auto split = make_filter_range(variables_, std::mem_fn(&Variable::isSplit));
    if (!isOptimized_ && none_of(split, std::mem_fn(&Variable::staysInMemory))) return;
    for (Variable &variable : split) addShadows(variable);
    for (Variable &variable : split)
      for_each(variable.loads, [&](LoadInst *load) { rebuild(*load); });
    for (Variable &variable : split)
      for_each(variable.writes, [&](Instruction *write) { mirror(*write); });
  }

 private:
  // The same place in the two other slots.
  struct Shadow {
    Value *base;
    Value *distance;
  };

  void findDerived(Function &function) {
    DenseMap<const Value *, Variable *> written;
    for (Variable &variable : variables_) {
      for (Instruction *write : variable.writes) written[write] = &variable;
    }
    bases_.add(offsetsIn(function));
    SmallVector<const Value *> writes;
    for (size_t next = 0; next < bases_.derived().size() || !writes.empty();) {
      if (writes.empty()) {
        copy_if(bases_.derived()[next++]->users(), std::back_inserter(writes), IsaPred<StoreInst>);
      } else if (Variable *variable = written.lookup(writes.pop_back_val());
                 variable && !std::exchange(variable->isSplit, true)) {
        bases_.add(to_vector_of<Instruction *>(variable->loads));
        append_range(writes, variable->copies);
      }
    }
  }

  void addSlots(AllocaInst &slot) {
    const DataLayout &layout = slot.getDataLayout();
    Type *type = slot.getAllocatedType();
    IRBuilder<> builder(&slot);
    uint64_t size = layout.getTypeAllocSize(type);
    AllocaInst *bases = builder.CreateAlloca(type, slot.getArraySize(), "bases");
    AllocaInst *distances = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size),
                                                 slot.getArraySize(), "distances");
    for (AllocaInst *each : {bases, distances}) each->setAlignment(slot.getAlign());
    // A reference that was never set is null.
    Value *count = builder.CreateZExtOrTrunc(slot.getArraySize(), builder.getInt64Ty());
    builder.CreateMemSet(distances, builder.getInt8(0),
                         builder.CreateMul(count, builder.getInt64(size)), slot.getAlign());
    shadows_[&slot] = {bases, distances};
  }

  void addShadows(const Variable &variable) {
    for (AllocaInst *slot : variable.slots) addSlots(*slot);
    // Each starts with the original's operands, since a phi may come before its own.
    for (Instruction *address : variable.addresses) {
      shadows_[address] = {copyBefore(*address), isa<GetElementPtrInst>(address)
                                                     ? inBytes(*address)
                                                     : copyBefore(*address)};
    }
    for (Instruction *address : variable.addresses) {
      Shadow own = shadows_.lookup(address);
      for (Use &operand : address->operands()) {
        if (!operand->getType()->isPtrOrPtrVectorTy()) continue;
        Shadow start = shadows_.lookup(operand);
        cast<User>(own.base)->setOperand(operand.getOperandNo(), start.base);
        cast<User>(own.distance)->setOperand(operand.getOperandNo(), start.distance);
      }
    }
  }

  // The type of an address would be evidence that references lie there.
  static Value *inBytes(Instruction &offset) {
    IRBuilder<> builder(&offset);
    return builder.CreatePtrAdd(offset.getOperand(0),
                                emitGEPOffset(&builder, offset.getDataLayout(), &offset));
  }

  static Instruction *copyBefore(Instruction &original) {
    Instruction *copy = original.clone();
    copy->insertBefore(original.getIterator());
    return copy;
  }

  static Instruction *copyBefore(Instruction &original, unsigned operand, Value *value) {
    Instruction *copy = copyBefore(original);
    copy->setOperand(operand, value);
    return copy;
  }

  void rebuild(LoadInst &load) {
    IRBuilder<> builder(&load);
    Shadow shadow = shadows_.lookup(load.getPointerOperand());
    // What the load says of its result need not hold for a base.
    Value *base =
        builder.CreateAlignedLoad(load.getType(), shadow.base, load.getAlign(), load.isVolatile());
    Value *whole = base;
    for (const Path &path : referencePaths(load.getType())) {
      Value *member = memberAt(builder, base, path);
      Value *distance = builder.CreateAlignedLoad(
          load.getDataLayout().getIndexType(member->getType()),
          addressOfMember(builder, shadow.distance, load.getType(), path), Align(), isKept(load));
      member = builder.CreatePtrAdd(member, distance);
      whole = path.empty() ? member : builder.CreateInsertValue(whole, member, path);
    }
    bases_.set(*whole, *base);
    load.replaceAllUsesWith(whole);
  }

  void mirror(Instruction &write) {
    if (auto *bulk = dyn_cast<MemIntrinsic>(&write)) return mirrorBulk(*bulk);
    IRBuilder<> builder(&write);
    auto &store = cast<StoreInst>(write);
    const DataLayout &layout = store.getDataLayout();
    Shadow shadow = shadows_.lookup(store.getPointerOperand());
    Value *value = store.getValueOperand(), *base = bases_.of(value);
    copyBefore(store, 1, shadow.base)->setOperand(0, base);
    if (base == value) {
      builder.CreateMemSet(shadow.distance, builder.getInt8(0),
                           layout.getTypeStoreSize(value->getType()), {}, isKept(store));
      return;
    }
    for (const Path &path : referencePaths(value->getType())) {
      Value *to = memberAt(builder, value, path), *from = memberAt(builder, base, path);
      Type *type = layout.getIndexType(to->getType());
      Value *distance = isOptimized_
                            ? builder.CreateSub(builder.CreatePtrToInt(to, type),
                                                builder.CreatePtrToInt(from, type))
                            : createOperation(builder, Operation::kDifference, type, {to, from});
      builder.CreateAlignedStore(distance,
                                 addressOfMember(builder, shadow.distance, value->getType(), path),
                                 Align(), isKept(store));
    }
  }

  // What comes from any other memory is its own base.
  void mirrorBulk(MemIntrinsic &bulk) {
    IRBuilder<> builder(&bulk);
    Shadow shadow = shadows_.lookup(bulk.getRawDest());
    auto *copy = dyn_cast<MemTransferInst>(&bulk);
    auto source = copy ? shadows_.find(copy->getRawSource()) : shadows_.end();
    Instruction *ofBases = copyBefore(bulk, 0, shadow.base);
    if (source == shadows_.end()) {
      builder.CreateMemSet(shadow.distance, builder.getInt8(0), bulk.getLength(), {}, isKept(bulk));
      return;
    }
    ofBases->setOperand(1, source->second.base);
    builder.CreateMemMove(shadow.distance, {}, source->second.distance, {}, bulk.getLength(),
                          isKept(bulk));
  }

  // Whether an access to a distance is volatile. The code generator does not know that setjmp
  // returns twice.
  bool isKept(const Instruction &original) const { return isOptimized_ || original.isVolatile(); }

  bool isOptimized_;
  SmallVector<Variable, 0> variables_;
  Bases bases_;
  DenseMap<Value *, Shadow> shadows_;
};

void keepBases(Module &module, bool isOptimized) {
  for (Function *function : managedFunctions(module)) {
    removeUnreachableBlocks(*function);
    Splitter(*function, isOptimized).run();
  }
}

}  // namespace

void KeepBasesEarlyPass::transform(Module &module, const Description & /*collector*/) {
  keepBases(module, false);
}

void KeepBasesPass::transform(Module &module, const Description & /*collector*/) {
  keepBases(module, true);
}

}  // namespace tenure
