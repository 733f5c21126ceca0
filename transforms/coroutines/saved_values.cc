#include "transforms/coroutines/saved_values.h"

#include <array>

#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "transforms/analysis/bases.h"
#include "transforms/analysis/words.h"
#include "transforms/ir/aggregates.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/marks.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"

namespace tenure {
namespace {

using namespace llvm;

bool isOneReference(const Value &value) {
  return value.getType() == referenceType(value.getContext());
}

SmallVector<Value *> valuesOf(Function &function, function_ref<bool(const Value &)> wanted) {
  SmallVector<Value *> values(make_pointer_range(function.args()));
  append_range(values, make_pointer_range(instructions(function)));
  erase_if(values, [&](Value *value) { return !wanted(*value); });
  return values;
}

// Puts what `replace` gives in the place of each reference in `whole`.
Value *mapReferences(IRBuilderBase &builder, Value *whole, function_ref<Value *(Value *)> replace) {
  for (const Path &path : referencePaths(whole->getType())) {
    Value *member = path.empty() ? whole : builder.CreateExtractValue(whole, path);
    if (auto *vector = dyn_cast<FixedVectorType>(member->getType())) {
      for (unsigned lane : seq(vector->getNumElements())) {
        member = builder.CreateInsertElement(
            member, replace(builder.CreateExtractElement(member, lane)), lane);
      }
    } else {
      member = replace(member);
    }
    whole = path.empty() ? member : builder.CreateInsertValue(whole, member, path);
  }
  return whole;
}

// LLVM saves what is left of each, which has only nulls.
void takeAggregatesApart(const Coroutine &coroutine) {
  for (Value *whole : valuesOf(coroutine.function, [](const Value &each) {
         return holdsReferences(each.getType()) && !isOneReference(each);
       })) {
    Crossing crossing = coroutine.crossingOf(*whole);
    if (crossing.suspends.empty()) continue;
    IRBuilder<> builder(&*coroutine.pointAfterDefinition(*whole));
    SmallVector<Value *> parts;
    Value *rest = mapReferences(builder, whole, [&](Value *part) {
      return Constant::getNullValue(parts.emplace_back(part)->getType());
    });
    replaceEach(crossing.uses, [&](IRBuilderBase &later) {
      size_t next = 0;
      return mapReferences(later, rest, [&](Value *) { return parts[next++]; });
    });
  }
}

// A derived pointer may be outside its object, so its base is saved, and LLVM saves the distance.
void rederivePointers(const Coroutine &coroutine) {
  Bases bases;
  bases.add(offsetsIn(coroutine.function));
  for (Value *derived : to_vector(bases.derived())) {
    if (!isOneReference(*derived)) continue;
    Crossing crossing = coroutine.crossingOf(*derived);
    if (crossing.suspends.empty()) continue;
    Value *base = bases.of(derived);
    IRBuilder<> builder(&*coroutine.pointAfterDefinition(*derived));
    APInt offset(64, 0);
    Value *distance = derived->stripAndAccumulateConstantOffsets(coroutine.function.getDataLayout(),
                                                                 offset, true) == base
                          ? static_cast<Value *>(builder.getInt(offset))
                          : createOperation(builder, Operation::kDifference, builder.getInt64Ty(),
                                            {derived, base});
    replaceEach(crossing.uses,
                [&](IRBuilderBase &later) { return later.CreatePtrAdd(base, distance); });
  }
  bases.simplify();
}

// Whether the value is needed on the way from `suspend` back to the coroutine's caller.
bool isLiveOnTheWayOut(const Value &value, const Crossing &crossing, AnyCoroSuspendInst &suspend) {
  auto *branch = dyn_cast<SwitchInst>(&suspend.getParent()->getSingleSuccessor()->front());
  if (!branch || branch->getCondition() != &suspend) return true;
  auto *suspended = cast<ConstantInt>(ConstantInt::getSigned(suspend.getType(), -1));
  BasicBlock *out = branch->findCaseValue(suspended)->getCaseSuccessor();
  return crossing.liveIn.contains(out) || any_of(out->phis(), [&](const PHINode &phi) {
           return phi.getIncomingValueForBlock(branch->getParent()) == &value;
         });
}

class Saver {
 public:
  Saver(const Coroutine &coroutine, const Description &collector)
      : coroutine_(coroutine), collector_(collector), builder_(coroutine.function.getContext()) {}

  SavedValues run() {
    Function &function = coroutine_.function;
    DominatorTree dominators(function);
    SmallVector<Value *> values = valuesOf(function, isOneReference);
    if (usesWords(*function.getParent())) append_range(values, findWords(function));
    SmallVector<std::tuple<Value *, AllocaInst *, SmallVector<Use *>>> variables;
    for (Value *value : values) {
      Crossing crossing = coroutine_.crossingOf(*value);
      if (crossing.suspends.empty() ||
          (holdsReferences(value->getType()) && !isOneReference(*value)))
        continue;
      AllocaInst *variable = nullptr;
      if (isOneReference(*value)) {
        variable = createSlot(function, value->getType(), value->getName());
        variables.emplace_back(value, variable, crossing.uses);
      }
      for (AnyCoroSuspendInst *suspend : crossing.suspends) {
        // From llvm.coro.save on, another thread may resume it.
        Instruction *save = suspend->getCoroSave();
        live_[suspend].push_back({value, variable,
                                  save && dominators.dominates(value, save) ? save : suspend,
                                  isLiveOnTheWayOut(*value, crossing, *suspend)});
      }
    }
    SmallVector<AllocaInst *> promoted;
    for (auto &[value, variable, uses] : variables) {
      IRBuilder<>(&*coroutine_.pointAfterDefinition(*value)).CreateStore(value, variable);
      replaceEach(
          uses, [&](IRBuilderBase &later) { return later.CreateLoad(value->getType(), variable); });
      promoted.push_back(variable);
    }
    for (auto &[suspend, live] : live_) saveAt(*suspend, live);
    dominators.recalculate(function);
    PromoteMemToReg(promoted, dominators);
    return std::move(saved_);
  }

 private:
  enum Kind { kExact, kInterior, kAmbiguous, kPlain };

  struct Live {
    Value *value;
    AllocaInst *variable;  // Null for a word. Its copy pins, so LLVM's own stays right.
    Instruction *savePoint;
    bool isLiveOnTheWayOut;
  };

  // Any root may point into an object. In the heap that takes a mark.
  Kind kindFor(const Value &reference) const {
    if (!coroutine_.object || !collector_.moves || operationOf(reference) == Operation::kAlloc)
      return kExact;
    return usesWords(*coroutine_.function.getParent()) ? kAmbiguous : kInterior;
  }

  // Suspensions share their slots.
  size_t takeSlot(Kind kind) {
    if (taken_[kind] < slots_[kind].size()) return slots_[kind][taken_[kind]++];
    Type *reference = referenceType(builder_.getContext());
    Type *type = kind == kExact       ? reference
                 : kind == kInterior  ? StructType::get(ArrayType::get(reference, 0), reference)
                 : kind == kAmbiguous ? markAmbiguous(builder_.getInt64Ty())
                                      : static_cast<Type *>(builder_.getInt64Ty());
    slots_[kind].push_back(saved_.slots.size() + saved_.fields.size());
    coroutine_.object ? saved_.fields.push_back(type)
                      : saved_.slots.push_back(createSlot(coroutine_.function, type, "saved"));
    return takeSlot(kind);
  }

  Value *addressOf(size_t slot) {
    if (!coroutine_.object) return saved_.slots[slot];
    Value *object = createOperation(builder_, Operation::kReference, coroutine_.object->getType(),
                                    {&coroutine_.begin});
    Value *size = builder_.CreateIntrinsic(Intrinsic::coro_size, {builder_.getInt64Ty()}, {});
    Value *end = builder_.CreateAdd(size, builder_.getInt64((slot + 1) * kWordSize - 1));
    return builder_.CreateInBoundsPtrAdd(object, builder_.CreateAnd(end, -kWordSize));
  }

  void store(Value *value, size_t slot) {
    builder_.CreateAlignedStore(value, addressOf(slot), Align(kWordSize));
  }

  Value *load(Type *type, size_t slot) {
    return builder_.CreateAlignedLoad(type, addressOf(slot), Align(kWordSize));
  }

  // The collector takes an immediate in an interior slot for a pointer, so its bits are kept beside
  // that. If it is a pointer after all, taking its address fixes its object.
  size_t saveBitsOfImmediate(Value *reference) {
    const TenureTagging &tagging = collector_.tagging;
    size_t slot = takeSlot(kPlain);
    store(builder_.getInt64(0), slot);
    Value *tag = builder_.CreateAnd(builder_.CreatePtrToInt(reference, builder_.getInt64Ty()),
                                    tagging.immediate_mask);
    Value *isImmediate =
        builder_.CreateICmp(tagging.immediate_negated ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ, tag,
                            builder_.getInt64(tagging.immediate_value));
    builder_.SetInsertPoint(
        SplitBlockAndInsertIfThen(isImmediate, builder_.GetInsertPoint(), false));
    store(createOperation(builder_, Operation::kAddress, builder_.getInt64Ty(), {reference}), slot);
    return slot;
  }

  void saveAt(AnyCoroSuspendInst &suspend, ArrayRef<Live> live) {
    taken_ = {};
    Instruction *resumed = suspend.getNextNode(), *leaving = nullptr;
    if (isa<CoroSuspendInst>(suspend)) {
      builder_.SetInsertPoint(resumed);
      Value *leaves = builder_.CreateICmpSLT(&suspend, builder_.getInt8(0));
      SplitBlockAndInsertIfThenElse(leaves, builder_.GetInsertPoint(), &leaving, &resumed);
    }
    for (const Live &each : live) {
      builder_.SetInsertPoint(each.savePoint);
      each.variable ? saveReference(each, *resumed, leaving) : saveWords(each, *resumed);
    }
  }

  void saveWords(const Live &live, Instruction &resumed) {
    forEachWord(builder_, live.value, [&](uint64_t, Value *word) {
      size_t slot = takeSlot(kAmbiguous);
      store(word, slot);
      builder_.SetInsertPoint(&resumed);
      store(builder_.getInt64(0), slot);
      builder_.SetInsertPoint(live.savePoint);
    });
  }

  void saveReference(const Live &live, Instruction &resumed, Instruction *leaving) {
    Type *type = live.value->getType();
    Kind kind = kindFor(*live.value);
    size_t slot = takeSlot(kind);
    Value *reference = builder_.CreateLoad(type, live.variable);
    store(reference, slot);
    bool hasBits = kind == kInterior && collector_.tagging.immediate_mask != 0;
    size_t bitsSlot = hasBits ? saveBitsOfImmediate(reference) : 0;
    auto reload = [&] {
      Value *now = load(type, slot);
      if (!hasBits) return now;
      Value *bits = load(builder_.getInt64Ty(), bitsSlot);
      return builder_.CreateSelect(builder_.CreateIsNull(bits), now,
                                   builder_.CreateIntToPtr(bits, type));
    };
    builder_.SetInsertPoint(&resumed);
    builder_.CreateStore(reload(), live.variable);
    store(Constant::getNullValue(type), slot);
    if (!leaving) return;
    builder_.SetInsertPoint(leaving);
    builder_.CreateStore(live.isLiveOnTheWayOut ? reload() : Constant::getNullValue(type),
                         live.variable);
  }

  const Coroutine &coroutine_;
  const Description &collector_;
  IRBuilder<> builder_;
  MapVector<AnyCoroSuspendInst *, SmallVector<Live>> live_;
  std::array<SmallVector<size_t>, kPlain + 1> slots_;
  std::array<size_t, kPlain + 1> taken_ = {};
  SavedValues saved_;
};

}  // namespace

SavedValues saveValues(const Coroutine &coroutine, const Description &collector) {
  takeAggregatesApart(coroutine);
  rederivePointers(coroutine);
  return Saver(coroutine, collector).run();
}

}  // namespace tenure
