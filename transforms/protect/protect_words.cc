// Keeps the optimizer from hiding the words of unions, variants and NaN boxes.
//
// Such a word may be held as an integer or a double, since whatever it points to is pinned for as
// long as it is in a frame (tenure-pin-words). But it must stay whole, and memory must keep the
// type and the tag by which the collector reads it:
//
// - SROA would cut an integer in two where a union has a shorter member. It never cuts a pointer,
//   so the words of a union's stack slot are accessed as those.
// - InstCombine joins a ptrtoint and an inttoptr across a phi whatever their address spaces, which
//   makes invalid IR. So a word's casts to and from a reference become an operation.
// - Unboxing by a pair of shifts becomes a mask, or the first could be hoisted over a safepoint.
// - A global that holds words counts as used, or it could be split into plain integers.
// - An object with a variant escapes, or a store of a tag that only the collector reads would go.
//
// It also finds the tags that may be written after their payloads. A collection in between would go
// by the old tag, so the program's variants are then ambiguous.

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/analysis/places.h"
#include "transforms/analysis/slot_pointers.h"
#include "transforms/analysis/untyped_slots.h"
#include "transforms/analysis/words.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/marks.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr const char *kRemarkName = "tenure-protect-words";

Value *castWord(IRBuilderBase &builder, Value *word, Type *type) {
  if (isa<Constant>(word) || isReference(word->getType()) == isReference(type))
    return builder.CreateBitOrPointerCast(word, type);
  CallInst *call = createOperation(builder, Operation::kWordCast, type, word);
  makeFreeToInline(*call);
  return call;
}

Value *convert(IRBuilderBase &builder, Value *word, Type *type) {
  return castWord(builder, castWord(builder, word, builder.getInt64Ty()), type);
}

void protectUnboxing(Function &function) {
  using namespace PatternMatch;
  for (IntToPtrInst *cast : collect<IntToPtrInst>(function)) {
    Value *word = cast->getOperand(0), *boxed;
    if (!isReference(cast->getType()) || !word->getType()->isIntegerTy(64)) continue;
    IRBuilder<> builder(cast);
    if (match(word, m_Shr(m_Shl(m_Value(boxed), m_SpecificInt(16)), m_SpecificInt(16))))
      word = builder.CreateAnd(boxed, kWordAddressBits);
    cast->replaceAllUsesWith(castWord(builder, word, cast->getType()));
    cast->eraseFromParent();
  }
}

void accessAsPointer(Instruction &access) {
  Type *type = getLoadStoreType(&access);
  if (!type->isIntegerTy(64) && !type->isDoubleTy() && type != referenceType(type->getContext()))
    return;
  IRBuilder<> builder(&access);
  if (auto *store = dyn_cast<StoreInst>(&access)) {
    store->setOperand(0, convert(builder, store->getValueOperand(), builder.getPtrTy()));
    return;
  }
  auto &load = cast<LoadInst>(access);
  LoadInst *word = builder.CreateAlignedLoad(builder.getPtrTy(), load.getPointerOperand(),
                                             load.getAlign(), load.isVolatile());
  word->setAtomic(load.getOrdering(), load.getSyncScopeID());
  load.replaceAllUsesWith(convert(builder, word, type));
  load.eraseFromParent();
}

void keepWordsWhole(Function &function) {
  SmallSetVector<Instruction *, 16> accesses;
  for (AllocaInst *slot : collect<AllocaInst>(function)) {
    if (!mayBeUnion(slot->getAllocatedType())) continue;
    for (Value *pointer : pointersInto(*slot)) {
      for (User *user : pointer->users()) {
        if (getLoadStorePointerOperand(user) == pointer) accesses.insert(cast<Instruction>(user));
      }
    }
  }
  for (Instruction *access : accesses) accessAsPointer(*access);
}

SmallVector<CallBase *> allocationsOf(Function &function) {
  return collect<CallBase>(function,
                           [](const CallBase &each) { return isAllocation(operationOf(each)); });
}

void remarkOnAmbiguous(Function &function) {
  OptimizationRemarkEmitter remarks(&function, nullptr);
  for (CallBase *call : allocationsOf(function)) {
    Type *type = declaredTypeOf(*call);
    if (type && holdsMark(type, Mark::kAmbiguous) && operationOf(*call) == Operation::kAlloc) {
      remarks.emit([&] {
        return OptimizationRemarkMissed(kRemarkName, "Ambiguous", call)
               << "this object has ambiguous words, so the collector promotes objects in place; "
                  "declare the union's tag, or give the slot a boxed type; see docs/values.md";
      });
    }
  }
}

void letVariantsEscape(Function &function) {
  auto isEscape = [](const User *user) { return operationOf(*user) == Operation::kEscape; };
  for (CallBase *call : allocationsOf(function)) {
    Type *type = declaredTypeOf(*call);
    if ((type && !holdsMark(type, Mark::kVariant)) || any_of(call->users(), isEscape)) continue;
    IRBuilder<> builder(&*pointAfter(*call));
    makeFreeToInline(*createOperation(builder, Operation::kEscape, builder.getVoidTy(), call));
  }
}

// The cases of the variant whose tag starts `offset` bytes into `type`.
SmallVector<VariantCase> casesOfTagAt(Type *type, uint64_t offset, const DataLayout &layout) {
  while (holdsMark(type, Mark::kVariant)) {
    if (markOf(type) == Mark::kVariant) {
      SmallVector<VariantCase> cases = casesOf(type, layout);
      erase_if(cases, [&](const VariantCase &each) { return each.tagOffset != offset; });
      if (!cases.empty()) return cases;
    }
    if (!enterPart(type, offset, layout)) break;
  }
  return {};
}

// A tag that comes first does no harm, since the collector checks what a payload points to.
void findTornVariants(Function &function) {
  const DataLayout &layout = function.getDataLayout();
  struct Write {
    const Value *base;
    std::optional<Place> place;
  };
  auto describe = [&](const Instruction &instruction) -> Write {
    const auto *store = dyn_cast<StoreInst>(&instruction);
    if (!store || store->getValueOperand()->getType()->isAggregateType()) return {};
    const Value *pointer = store->getPointerOperand(), *base = baseOf(pointer);
    if (isa<AllocaInst>(base)) return {};
    std::optional<Place> place = declaredPlace(pointer, layout);
    return {base, place ? place : addressedPlace(pointer, layout)};
  };
  auto isPayload = [&](const Write &write) {
    return write.place && isWord(write.place->kindAt(0, layout));
  };

  DenseMap<const Value *, size_t> payloadsLeft, payloadsSeen;
  for (const Instruction &instruction : instructions(function)) {
    if (Write write = describe(instruction); isPayload(write)) ++payloadsLeft[write.base];
  }
  for (const BasicBlock &block : function) {
    DenseMap<const Value *, size_t> leftInBlock;
    for (const Instruction &instruction : block) {
      if (Write write = describe(instruction); isPayload(write)) ++leftInBlock[write.base];
    }
    SmallPtrSet<const Value *, 4> fresh;  // Their payloads were written since the last safepoint.
    for (const Instruction &instruction : block) {
      if (isSafepoint(instruction)) fresh.clear();
      Write write = describe(instruction);
      if (!write.place) continue;
      if (isPayload(write)) {
        fresh.insert(write.base);
        --payloadsLeft[write.base];
        --leftInBlock[write.base];
        ++payloadsSeen[write.base];
        continue;
      }
      Type *whole = write.place->repeats ? ArrayType::get(write.place->type, 0) : write.place->type;
      SmallVector<VariantCase> cases = casesOfTagAt(whole, write.place->offset, layout);
      // After an earlier payload, a later one must be sure to follow.
      size_t later = (payloadsSeen[write.base] != 0 ? leftInBlock : payloadsLeft)[write.base];
      if (cases.empty() || fresh.contains(write.base) || later != 0) continue;
      const auto *tag = dyn_cast<ConstantInt>(instruction.getOperand(0));
      if (tag && payloadsSeen[write.base] == 0 &&
          none_of(cases, [&](const VariantCase &each) { return tag->equalsInt(each.tag); })) {
        continue;
      }
      addTraits(*function.getParent(), TENURE_TRAIT_TORN_VARIANTS);
      OptimizationRemarkEmitter(&function, nullptr).emit([&] {
        return OptimizationRemarkMissed(kRemarkName, "Torn", &instruction) << kTornVariantRemark;
      });
    }
  }
}

}  // namespace

void protectJoinedWords(Module &module) {
  if (!usesWords(module)) return;
  for (Function *function : managedFunctions(module)) letVariantsEscape(*function);
}

void ProtectWordsPass::transform(Module &module, const Description & /*collector*/) {
  if (!usesWords(module)) return;
  for (Function *function : managedFunctions(module)) {
    findTornVariants(*function);
    protectUnboxing(*function);
    keepWordsWhole(*function);
    remarkOnAmbiguous(*function);
    letVariantsEscape(*function);
  }
  SmallVector<GlobalValue *> roots;
  for (GlobalVariable &global : module.globals()) {
    if (!global.isDeclarationForLinker() && !global.isConstant() &&
        holdsWords(global.getValueType()))
      roots.push_back(&global);
  }
  if (!roots.empty()) appendToCompilerUsed(module, roots);
}

}  // namespace tenure
