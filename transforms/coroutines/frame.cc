// A frame that is destroyed by hand stays in the memory that the front end gave it. The part that
// has references is a root from llvm.coro.begin until llvm.coro.free, or until llvm.coro.end in the
// returned-continuation forms.
//
// A collected frame is a fixed object: LLVM's frame as plain data, and then the saved references.

#include "transforms/coroutines/frame.h"

#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/ir/coroutines.h"
#include "transforms/ir/layouts.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/marks.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"

namespace tenure {
namespace {

using namespace llvm;

uint64_t numberIn(const Value *constant) { return cast<ConstantInt>(constant)->getZExtValue(); }

// What has been used before llvm.coro.begin, LLVM copies into the frame from the stack.
void zeroSlots(const Coroutine &coroutine, ArrayRef<AllocaInst *> slots) {
  DominatorTree dominators(coroutine.function);
  for (AllocaInst *slot : slots) {
    bool isUsedEarly = any_of(slot->uses(), [&](const Use &use) {
      return !isa<CoroIdInst>(use.getUser()) && !dominators.dominates(&coroutine.begin, use);
    });
    IRBuilder<> builder(isUsedEarly ? &*coroutine.function.front().getFirstNonPHIOrDbgOrAlloca()
                                    : coroutine.begin.getNextNode());
    uint64_t size = slot->getAllocationSize(slot->getDataLayout()).value_or(TypeSize::getZero());
    builder.CreateMemSet(slot, builder.getInt8(0), size, slot->getAlign());
  }
}

// The optimizer must not turn those copies into loads of integers, and then move them.
void protectCopies(Function &ramp) {
  for (MemCpyInst *copy : collect<MemCpyInst>(ramp)) {
    const auto *slot = dyn_cast<AllocaInst>(copy->getRawSource());
    if (!slot || !holdsReferences(slot->getAllocatedType())) continue;
    IRBuilder<> builder(copy);
    createOperation(builder, Operation::kCopy, builder.getVoidTy(),
                    {copy->getRawDest(), copy->getRawSource(),
                     builder.CreateZExt(copy->getLength(), builder.getInt64Ty())});
    copy->eraseFromParent();
  }
}

}  // namespace

Frame::Frame(CoroBeginInst &begin, const Description &collector)
    : function_(begin.getFunction()), id_(begin.getId()) {
  function().removeFnAttr(kUnsplitAttribute);
  Coroutine coroutine(begin);
  FrameSlots slots = chooseFrameSlots(coroutine);
  SavedValues saved = saveValues(coroutine, collector);
  isTyped_ = slots.areTyped;
  append_range(slots.all, saved.slots);
  types_ = std::move(saved.fields);
  if (coroutine.object) {
    prepareCollected(coroutine, collector);
  } else if (!slots.all.empty()) {
    prepareHeld(coroutine, slots.all);
  }
}

// Until its first suspension the coroutine has only the frame's address, so it pins the object.
void Frame::prepareCollected(const Coroutine &coroutine, const Description &collector) {
  if (collector.bringsOwnHeap()) {
    return coroutine.refuse(*coroutine.object,
                            "a collected frame must be a fixed object, which "
                            "this collector lacks; destroy the frame by hand");
  }
  object_ = coroutine.object;
  IRBuilder<> builder(object_->getNextNode());
  AllocaInst *pin = createSlot(function(), builder.getPtrTy(), "frame.pin");
  pin->setMetadata(LLVMContext::MD_coro_outside_frame, MDNode::get(pin->getContext(), {}));
  createOperation(builder, Operation::kPin, builder.getPtrTy(), {pin, object_});
  Type *word = builder.getInt64Ty();
  marker_ = createOperation(builder, Operation::kEscape, builder.getVoidTy(),
                            {builder.CreateIntrinsic(Intrinsic::coro_size, {word}, {}),
                             builder.CreateIntrinsic(Intrinsic::coro_align, {word}, {})});
  for (Instruction *end : coroutine.ends) {
    builder.SetInsertPoint(end->getNextNode());
    createOperation(builder, Operation::kUnpin, builder.getVoidTy(), {pin});
  }
}

void Frame::finishCollected(CallInst &marker) {
  IRBuilder<> builder(object_);
  uint64_t alignment = std::max<uint64_t>(numberIn(marker.getArgOperand(1)), kWordSize);
  SmallVector<Type *> members = {
      ArrayType::get(FixedVectorType::get(builder.getInt8Ty(), alignment), 0),
      ArrayType::get(builder.getInt64Ty(),
                     divideCeil(numberIn(marker.getArgOperand(0)), kWordSize))};
  append_range(members, types_);
  Type *type = StructType::create(members, (function().getName() + ".frame").str());
  Module &module = *function().getParent();
  if (holdsMark(type, Mark::kAmbiguous)) addTraits(module, TENURE_TRAIT_AMBIGUOUS);
  object_->replaceAllUsesWith(
      callRuntime(builder, "tenure_new_fixed", object_->getType(),
                  {createLayout(module, type, nullptr), builder.getInt64(0)}, false));
  object_->eraseFromParent();
}

void Frame::prepareHeld(const Coroutine &coroutine, ArrayRef<AllocaInst *> slots) {
  AnyCoroIdInst *id = coroutine.begin.getId();
  SmallVector<Instruction *> ends = coroutine.ends;
  if (isa<CoroIdInst>(id)) {
    ends = collect<Instruction>(function(), [&](const Instruction &each) {
      return isa<CoroFreeInst>(each) && each.getOperand(0) == id;
    });
  }
  if (ends.empty() && isa<CoroIdInst>(id) && !coroutine.suspends.empty()) {
    return coroutine.refuse(
        coroutine.begin,
        "this coroutine's frame holds references, and the collector cannot tell "
        "when it ends; free the memory that llvm.coro.free returns");
  }
  IRBuilder<> builder(coroutine.begin.getNextNode());
  CoroAllocInst *isAllocated = id->getCoroAlloc();
  SmallVector<Value *> arguments = {builder.getTrue()};
  if (isAllocated && DominatorTree(function()).dominates(isAllocated, &coroutine.begin))
    arguments.front() = isAllocated;
  for (AllocaInst *slot : slots) {
    types_.push_back(ArrayType::get(slot->getAllocatedType(), numberIn(slot->getArraySize())));
    arguments.push_back(slot);
  }
  auto *marker = createOperation(builder, Operation::kEscape, builder.getVoidTy(), arguments);
  marker_ = marker;
  zeroSlots(coroutine, slots);

  distance_ = new GlobalVariable(*function().getParent(), builder.getInt8Ty(), true,
                                 GlobalValue::ExternalLinkage, nullptr, "tenure.distance");
  for (Instruction *end : ends) {
    builder.SetInsertPoint(end);
    // It gives null for an elided frame.
    if (isa<CoroFreeInst>(end)) {
      builder.SetInsertPoint(end->getNextNode());
      Value *isHeld = builder.CreateIsNotNull(end);
      builder.SetInsertPoint(SplitBlockAndInsertIfThen(isHeld, builder.GetInsertPoint(), false));
    }
    Value *start = builder.CreatePtrAdd(slots.front(),
                                        ConstantExpr::getPtrToInt(distance_, builder.getInt64Ty()));
    callRuntime(builder, "tenure_remove_root", builder.getVoidTy(), {start});
  }
}

// Returns the offsets between which the frame is a root.
std::string Frame::finishHeld(CallInst &marker) {
  const DataLayout &layout = function().getDataLayout();
  IRBuilder<> builder(&marker);
  Value *base = nullptr;
  SmallVector<std::pair<uint64_t, Type *>> slots;
  for (auto [address, type] : zip_equal(drop_begin(marker.args()), types_)) {
    APInt offset(64, 0);
    Value *own = address->stripAndAccumulateConstantOffsets(layout, offset, true);
    if (base && own != base) {
      refuseLater(builder,
                  "a stack slot with references is aligned more than this coroutine's "
                  "frame; raise the frame's alignment");
    }
    base = own;
    slots.emplace_back(offset.getZExtValue(), type);
  }
  uint64_t first = slots.front().first;
  sort(slots, less_first());
  uint64_t start = slots.front().first, end = start;
  distance_->replaceAllUsesWith(
      ConstantExpr::getIntToPtr(builder.getInt64(start - first), builder.getPtrTy()));
  distance_->eraseFromParent();

  SmallVector<Type *> members;
  auto padTo = [&](uint64_t offset) {
    if (offset > end) members.push_back(ArrayType::get(builder.getInt8Ty(), offset - end));
    end = std::max(end, offset);
  };
  for (auto [offset, type] : slots) {
    padTo(offset);
    members.push_back(type);
    end += layout.getTypeAllocSize(type);
  }
  padTo(alignTo(end, kWordSize));
  Constant *description = Constant::getNullValue(builder.getPtrTy());
  if (isTyped_) {
    Type *type = StructType::create(members, (function().getName() + ".frame").str(), true);
    description = createLayout(*function().getParent(), ArrayType::get(type, 0), nullptr);
  }
  makeFreeToInline(
      *createOperation(builder, Operation::kHoldFrame, builder.getVoidTy(),
                       {builder.CreatePtrAdd(base, builder.getInt64(start)),
                        builder.getInt64(end - start), description, marker.getArgOperand(0)}));
  protectCopies(function());
  return std::to_string(start) + " " + std::to_string(end);
}

void Frame::finish() {
  std::string frame;
  if (auto *marker = cast_or_null<CallInst>(marker_)) {
    if (object_) finishCollected(*marker);
    frame = object_ ? kCollectedFrame.str() : finishHeld(*marker);
    marker->eraseFromParent();
  }
  auto *id = dyn_cast_or_null<CoroIdInst>(id_);
  if (!id || !id->getInfo().isPostSplit()) return;
  for (Value *part : id->getInfo().Resumers->operand_values()) {
    auto &resumer = *cast<Function>(part);
    resumer.addParamAttr(0, Attribute::get(part->getContext(), kFrameAttribute, frame));
    // tenure-pin-frames must see where it starts.
    if (object_) neverInline(resumer);
  }
}

}  // namespace tenure
