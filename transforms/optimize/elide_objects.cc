// Keeps a new object's fields in registers for as long as only its own function can reach it.
//
// Each allocation gets a stack slot in its place, which SROA then takes apart. So does each phi and
// select that merges such objects, as a loop's accumulator does: it takes a copy of its input's
// fields. A copy is as good as the object if the input is dead from there on, or if none of them is
// written again or escapes.
//
// An object that escapes on some paths only is allocated on those, at an *exit*, and filled from
// its slot. It passes an exit at most once and all later uses get the new object, so it has one
// identity. An exit is a new safepoint, and goes only where the function has taken no address and
// stored nothing else since its last one. escapes.cc checks all this.

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "transforms/analysis/places.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/optimize/escapes.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr const char *kRemarkName = "tenure-elide-objects";

struct Field {
  uint64_t offset;
  Type *type;
};

// What the slots' accesses read and write. Those that overlap make one integer, and the rest of an
// object is zero.
SmallVector<Field> fieldsOf(const Web &web) {
  const DataLayout &layout = web.first->getDataLayout();
  SmallVector<Field> accessed, fields;
  for (const Member &member : web.members) {
    for (const ObjectUse &use : member.uses) {
      if (use.kind == ObjectUse::kAccess && use.offset && !use.after)
        accessed.push_back({static_cast<uint64_t>(*use.offset), getLoadStoreType(use.point)});
    }
  }
  stable_sort(accessed, [](Field one, Field other) { return one.offset < other.offset; });
  auto endOf = [&](Field field) { return field.offset + layout.getTypeStoreSize(field.type); };
  for (Field field : accessed) {
    if (fields.empty() || field.offset >= endOf(fields.back())) {
      fields.push_back(field);
    } else if (Field &last = fields.back();
               field.offset != last.offset || field.type != last.type) {
      uint64_t size = std::max(endOf(last), endOf(field)) - last.offset;
      last.type = Type::getIntNTy(field.type->getContext(), 8 * size);
    }
  }
  return fields;
}

class Rewriter {
 public:
  explicit Rewriter(Web &web)
      : web_(web), fields_(fieldsOf(web)), builder_(web.first->getContext()) {
    const DataLayout &layout = web.first->getDataLayout();
    Type *described = declaredTypeOf(*web.first);
    SmallVector<Type *> words;
    for (uint64_t offset = 0; offset < web.cell.payloadSize; offset += kWordSize) {
      bool isData = kindAt(described, offset, layout) == SlotKind::kData;
      words.push_back(isData ? builder_.getInt64Ty() : web.first->getType());
    }
    // One more word says whether the member is an object at all.
    if (web.hasNull) {
      words.push_back(builder_.getInt64Ty());
      fields_.push_back({web.cell.payloadSize, builder_.getInt1Ty()});
    }
    Type *type = StructType::get(builder_.getContext(), words);
    for (Member &member : web.members)
      slots_[member.value] = createSlot(*web.first->getFunction(), type, "object");
  }

  void run() {
    // A phi's slot is then written at the very start of its block, which may also be its exit.
    for (Member &member : web_.members) {
      for (BasicBlock *exit : member.exits)
        objects_[{member.value, exit}] = allocate(member, *exit);
    }
    for (Member &member : web_.members) define(*member.value);
    for (const auto &[phi, parts] : phis_) connect(*phi, parts);
    SmallVector<WeakTrackingVH> unused;
    for (Member &member : web_.members) {
      for (const ObjectUse &use : member.uses) {
        if (use.kind == ObjectUse::kMerge) continue;
        if (isa<GetElementPtrInst>(*use.use)) unused.emplace_back(*use.use);
        redirect(*member.value, use);
      }
    }
    for (Member &member : web_.members)
      member.value->replaceAllUsesWith(PoisonValue::get(member.value->getType()));
    for (Member &member : web_.members) member.value->eraseFromParent();
    for (Value *step : unused) {
      while (isa_and_present<GetElementPtrInst>(step) && step->use_empty())
        cast<Instruction>(std::exchange(step, cast<User>(step)->getOperand(0)))->eraseFromParent();
    }
  }

 private:
  using Values = SmallVector<Value *>;

  Value *addressOf(Value *start, Field field) {
    return builder_.CreateInBoundsPtrAdd(start, builder_.getInt64(field.offset));
  }

  static Align alignmentOf(Field field) { return commonAlignment(Align(kWordSize), field.offset); }

  // Null has all zeros.
  Values read(Value *member) {
    return map_to_vector(fields_, [&](Field field) -> Value * {
      Value *slot = slots_.lookup(member);
      if (!slot) return Constant::getNullValue(field.type);
      return builder_.CreateAlignedLoad(field.type, addressOf(slot, field), alignmentOf(field));
    });
  }

  void write(Value *start, ArrayRef<Value *> values) {
    for (auto [field, value] : zip_equal(fields_, values))
      builder_.CreateAlignedStore(value, addressOf(start, field), alignmentOf(field));
  }

  Value *allocate(Member &member, BasicBlock &exit) {
    builder_.SetInsertPoint(&exit, exit.getFirstInsertionPt());
    builder_.SetCurrentDebugLocation(web_.first->getDebugLoc());
    Instruction *object = builder_.Insert(web_.first->clone(), web_.first->getName());
    write(object, read(member.value));
    return object;
  }

  void define(Instruction &member) {
    AllocaInst *slot = slots_[&member];
    builder_.SetInsertPoint(&member);
    Values values;
    if (auto *phi = dyn_cast<PHINode>(&member)) {
      for (Field field : fields_)
        values.push_back(builder_.CreatePHI(field.type, phi->getNumIncomingValues()));
      phis_.emplace_back(phi, values);
      builder_.SetInsertPoint(phi->getParent(), phi->getParent()->getFirstInsertionPt());
    } else if (auto *select = dyn_cast<SelectInst>(&member)) {
      Values ifTrue = read(select->getTrueValue()), ifFalse = read(select->getFalseValue());
      for (auto [one, other] : zip_equal(ifTrue, ifFalse))
        values.push_back(builder_.CreateSelect(select->getCondition(), one, other));
    } else {
      if (!holdsReferences(slot->getAllocatedType()))
        builder_.CreateMemSet(slot, builder_.getInt8(0), web_.cell.payloadSize, Align(kWordSize));
      values = read(nullptr);
      if (web_.hasNull) values.back() = builder_.getTrue();
    }
    write(slot, values);
  }

  void connect(PHINode &phi, ArrayRef<Value *> parts) {
    SmallDenseMap<BasicBlock *, Values> known;
    for (auto [input, from] : zip_equal(phi.incoming_values(), phi.blocks())) {
      builder_.SetInsertPoint(from->getTerminator());
      auto [values, isNew] = known.try_emplace(from);
      if (isNew) values->second = read(input);
      for (auto [part, value] : zip_equal(parts, values->second))
        cast<PHINode>(part)->addIncoming(value, from);
    }
  }

  // The same steps as lead from `member` to `pointer`, from another start.
  Value *rebase(Value *pointer, Value &member, Value *start) {
    SmallVector<GetElementPtrInst *> steps;
    while (pointer != &member)
      pointer = steps.emplace_back(cast<GetElementPtrInst>(pointer))->getPointerOperand();
    for (GetElementPtrInst *step : reverse(steps)) {
      start = builder_.CreateGEP(step->getSourceElementType(), start, Values(step->indices()), "",
                                 step->getNoWrapFlags());
    }
    return start;
  }

  void redirect(Instruction &member, const ObjectUse &use) {
    auto *user = cast<Instruction>(use.use->getUser());
    builder_.SetInsertPoint(use.point);
    if (use.after || use.kind == ObjectUse::kAccess) {
      // A phi must have one value for all its edges from a block, so another may have set this.
      if (baseOf(*use.use) != &member) return;
      Value *pointer =
          rebase(*use.use, member, use.after ? objects_[{&member, use.after}] : slots_[&member]);
      auto *phi = dyn_cast<PHINode>(user);
      return phi ? phi->setIncomingValueForBlock(use.point->getParent(), pointer)
                 : use.use->set(pointer);
    }
    user->replaceAllUsesWith(use.kind == ObjectUse::kHeader ? readHeader(*user)
                                                            : testForNull(member, *user));
    user->eraseFromParent();
  }

  Value *readHeader(Instruction &call) {
    Value *layout = web_.first->getArgOperand(0);
    if (operationOf(call) == Operation::kLength)
      return builder_.getInt64(web_.cell.count.value_or(0));
    return operationOf(call) == Operation::kLayout ? layout
                                                   : builder_.CreateLoad(call.getType(), layout);
  }

  Value *testForNull(Instruction &member, Instruction &test) {
    Value *isObject = web_.hasNull ? read(&member).back() : builder_.getTrue();
    return cast<ICmpInst>(test).isTrueWhenEqual() ? builder_.CreateNot(isObject) : isObject;
  }

  Web &web_;
  SmallVector<Field> fields_;
  IRBuilder<> builder_;
  DenseMap<Value *, AllocaInst *> slots_;
  DenseMap<std::pair<Value *, BasicBlock *>, Value *> objects_;
  SmallVector<std::pair<PHINode *, Values>> phis_;
};

void elide(Web &web, OptimizationRemarkEmitter &remarks) {
  bool escapes = any_of(web.members, [](const Member &member) { return !member.exits.empty(); });
  for (Member &member : web.members) {
    if (!isa<CallBase>(member.value)) continue;
    remarks.emit([&] {
      return OptimizationRemark(kRemarkName, escapes ? "Sunk" : "Elided", member.value)
             << (escapes ? "this object is allocated only where it escapes"
                         : "this object never escapes, and takes no memory in the heap");
    });
  }
  Rewriter(web).run();
}

}  // namespace

PreservedAnalyses ElideObjectsPass::run(Function &function,
                                        FunctionAnalysisManager &analyses) const {
  if (!collectorOf(function) || !function.getParent()->getFunction(kAllocFunction))
    return PreservedAnalyses::all();
  SmallVector<CallBase *> allocations = collect<CallBase>(function, isElidable);
  if (allocations.empty() || function.callsFunctionThatReturnsTwice())
    return PreservedAnalyses::all();
  const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  erase_if(allocations,
           [&](CallBase *call) { return !dominators.isReachableFromEntry(call->getParent()); });
  OptimizationRemarkEmitter remarks(&function, nullptr);
  bool changed = false;
  auto attempt = [&](Web web) {
    const char *problem = plan(web, dominators);
    if (!problem) elide(web, remarks);
    changed |= !problem;
    return problem;
  };
  for (const Web &web : findWebs(allocations)) {
    const char *problem = attempt(web);
    for (const Member &member : web.members) {
      auto *call = problem ? dyn_cast<CallBase>(member.value) : nullptr;
      if (!call || (web.members.size() > 1 && !attempt(webOfOne(*call))) || !isLast) continue;
      remarks.emit([&] {
        return OptimizationRemarkMissed(kRemarkName, "Kept", call)
               << "this object stays in the heap: " << problem;
      });
    }
  }
  if (!changed) return PreservedAnalyses::all();
  PreservedAnalyses preserved = PreservedAnalyses::allInSet<CFGAnalyses>();
  analyses.invalidate(function, preserved);
  SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
  return preserved;
}

}  // namespace tenure
