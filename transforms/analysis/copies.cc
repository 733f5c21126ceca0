#include "transforms/analysis/copies.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "transforms/analysis/untyped_slots.h"
#include "transforms/analysis/words.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr uint64_t kMaxInlineSize = 128;
constexpr StringLiteral kCopiedTypeMetadata = "tenure.copied_type";

std::optional<uint64_t> constantSize(const Value *size) {
  const auto *constant = dyn_cast<ConstantInt>(size);
  return constant ? std::optional(constant->getLimitedValue()) : std::nullopt;
}

// The alignment that an argument of the operation is known to have at `offset`.
Align alignmentAt(const BulkOperation &operation, unsigned argument, uint64_t offset) {
  return commonAlignment(operation.call->getParamAlign(argument).valueOrOne(), offset);
}

template <typename Access>
Access *orderLike(const BulkOperation &operation, Access *access, Type *type) {
  access->setVolatile(operation.isVolatile);
  uint64_t size = access->getDataLayout().getTypeStoreSize(type);
  if (operation.atomicSize && type->isIntOrPtrTy() && size <= access->getAlign().value()) {
    access->setAtomic(AtomicOrdering::Unordered);
  }
  return access;
}

// The value of `type` that a fill leaves.
Value *filledValue(IRBuilderBase &builder, Value *byte, Type *type) {
  auto *constant = dyn_cast<Constant>(byte);
  if (constant && constant->isNullValue()) return Constant::getNullValue(type);
  unsigned bytes = builder.GetInsertBlock()->getDataLayout().getTypeStoreSize(type);
  return builder.CreateBitOrPointerCast(
      builder.CreateBitCast(builder.CreateVectorSplat(bytes, byte), builder.getIntNTy(8 * bytes)),
      type);
}

// A module that uses words pins and remembers whatever may be one, so it may copy a reference as a
// word too. Only a collector that encodes its slots must see each reference as such.
bool canMoveAsWords(const BulkOperation &operation, const Description &collector) {
  const Function &function = *operation.call->getFunction();
  return usesWords(*function.getParent()) && function.hasGC() && operation.from &&
         !(operation.touchesHeap() && collector.requiresLoadBarriers()) &&
         alignmentAt(operation, 0, 0) >= kWordSize && alignmentAt(operation, 1, 0) >= kWordSize;
}

// protect/protect_words.cc says why that may be a pointer.
Type *typeOfWords(const BulkOperation &operation) {
  LLVMContext &context = operation.call->getContext();
  bool mayBeCut = usesWords(*operation.call->getModule()) && operation.from &&
                  none_of(operation.sides(), [](Value *side) {
                    auto *slot = dyn_cast<AllocaInst>(baseOf(side));
                    return slot && !mayBeUnion(slot->getAllocatedType());
                  });
  return mayBeCut ? static_cast<Type *>(PointerType::getUnqual(context))
                  : Type::getInt64Ty(context);
}

// The type that repeats from `place` on, or null.
Type *loopElementOf(const Place &place, const DataLayout &layout) {
  Type *type = place.type;
  if (!place.repeats && !type->isArrayTy()) return nullptr;
  while (type->isArrayTy()) type = type->getArrayElementType();
  uint64_t size = layout.getTypeAllocSize(type);
  return size != 0 && place.offset % size == 0 ? type : nullptr;
}

// Replaces the operation by a loop over values of `type`, which is right under overlap too.
void expandAsLoop(const BulkOperation &operation, Type *type) {
  IRBuilder<> builder(operation.call);
  uint64_t stride = operation.call->getDataLayout().getTypeAllocSize(type);
  Value *bytes = builder.CreateZExtOrTrunc(operation.size, builder.getInt64Ty());
  Value *count = builder.CreateUDiv(bytes, builder.getInt64(stride));
  Value *last = builder.CreateSub(count, builder.getInt64(1));
  // Pointers into different address spaces, or different objects, do not overlap.
  Value *backwards = operation.from && operation.from->getType() == operation.to->getType()
                         ? builder.CreateICmpUGT(operation.to, operation.from)
                         : builder.getFalse();

  Instruction *nonEmpty = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count),
                                                    operation.call->getIterator(), false);
  auto [body, step] = SplitBlockAndInsertSimpleForLoop(count, nonEmpty->getIterator());
  builder.SetInsertPoint(body->getParent(), body->getIterator());
  Value *index = builder.CreateSelect(backwards, builder.CreateSub(last, step), step);
  Value *value = operation.from
                     ? orderLike(operation,
                                 builder.CreateAlignedLoad(
                                     type, builder.CreateGEP(type, operation.from, index),
                                     alignmentAt(operation, 1, stride)),
                                 type)
                     : filledValue(builder, operation.byte, type);
  orderLike(operation,
            builder.CreateAlignedStore(value, builder.CreateGEP(type, operation.to, index),
                                       alignmentAt(operation, 0, stride)),
            type);
  operation.call->eraseFromParent();
}

}  // namespace

std::optional<BulkOperation> BulkOperation::of(Instruction &instruction) {
  if (auto *intrinsic = dyn_cast<AnyMemIntrinsic>(&instruction)) {
    auto *copy = dyn_cast<AnyMemTransferInst>(intrinsic);
    return BulkOperation{intrinsic,
                         intrinsic->getRawDest(),
                         copy ? copy->getRawSource() : nullptr,
                         copy ? nullptr : cast<AnyMemSetInst>(intrinsic)->getValue(),
                         intrinsic->getLength(),
                         intrinsic->isVolatile(),
                         intrinsic->isAtomic() ? intrinsic->getElementSizeInBytes() : 0};
  }
  std::optional<Operation> operation = operationOf(instruction);
  if (!isCopy(operation) && operation != Operation::kClear) return std::nullopt;
  auto *call = cast<CallBase>(&instruction);
  bool isFill = operation == Operation::kClear;
  return BulkOperation{call,
                       call->getArgOperand(0),
                       isFill ? nullptr : call->getArgOperand(1),
                       isFill ? ConstantInt::get(Type::getInt8Ty(call->getContext()), 0) : nullptr,
                       call->getArgOperand(isFill ? 1 : 2),
                       false,
                       operation == Operation::kAtomicCopy ? uint32_t{kWordSize} : 0};
}

SmallVector<Value *, 2> BulkOperation::sides() const {
  return from ? SmallVector<Value *, 2>{to, from} : SmallVector<Value *, 2>{to};
}

bool BulkOperation::touchesHeap() const {
  return any_of(sides(), [](Value *side) { return isReference(side->getType()); });
}

SmallVector<Type *, 2> BulkOperation::tags() const {
  SmallVector<Type *, 2> types = {call->getParamElementType(0), call->getParamElementType(1)};
  erase(types, nullptr);
  return types;
}

CallInst *BulkOperation::makeAbstract() const {
  IRBuilder<> builder(call);
  Value *bytes = builder.CreateZExtOrTrunc(size, builder.getInt64Ty());
  Operation copy = atomicSize >= kWordSize ? Operation::kAtomicCopy : Operation::kCopy;
  CallInst *abstract =
      from ? createOperation(builder, copy, builder.getVoidTy(), {to, from, bytes})
           : createOperation(builder, Operation::kClear, builder.getVoidTy(), {to, bytes});
  for (unsigned argument : seq(from ? 2U : 1U)) {
    if (MaybeAlign alignment = call->getParamAlign(argument)) {
      abstract->addParamAttr(argument, Attribute::getWithAlignment(call->getContext(), *alignment));
    }
  }
  // Only an intrinsic may have an `elementtype`.
  for (Type *tag : tags()) {
    if (!holdsReferences(tag)) continue;
    abstract->setMetadata(
        kCopiedTypeMetadata,
        MDNode::get(call->getContext(), ConstantAsMetadata::get(PoisonValue::get(tag))));
  }
  call->eraseFromParent();
  return abstract;
}

Type *copiedType(const Instruction &copy) {
  const MDNode *node = copy.getMetadata(kCopiedTypeMetadata);
  if (!node || node->getNumOperands() != 1) return nullptr;
  const auto *value = mdconst::dyn_extract_or_null<Constant>(node->getOperand(0));
  return value ? value->getType() : nullptr;
}

const SmallSetVector<Value *, 8> &ContentAnalysis::untypedSlots() {
  if (!untypedSlots_) untypedSlots_ = findUntypedSlots(function_);
  return *untypedSlots_;
}

// Tenure's collectors go by the types of objects and globals, so those are right. A stack slot's
// may not be, nor that of a result, which lies in the caller's. A compiler with its own strategy
// may keep roots in any writable bytes.
std::optional<Place> ContentAnalysis::credibleDeclaredPlace(const Value *pointer) {
  std::optional<Place> place = declaredPlace(pointer, function_.getDataLayout());
  auto *base = const_cast<Value *>(baseOf(pointer));
  const auto *global = dyn_cast<GlobalVariable>(base);
  if (place && global && !global->isConstant() && function_.hasGC() && !collectorOf(function_) &&
      isRawStorage(place->type)) {
    return std::nullopt;
  }
  if (!place || !isa<AllocaInst, Argument>(base)) return place;
  if (usesWords(*function_.getParent()) && (hasRoomForWord(place->type) || mayBeUnion(place->type)))
    return std::nullopt;
  const auto *argument = dyn_cast<Argument>(base);
  bool isDoubtful = argument && !argument->hasByValAttr() ? isRawStorage(place->type)
                                                          : untypedSlots().contains(base);
  return isDoubtful ? std::nullopt : place;
}

bool ContentAnalysis::isPlain(const Value *pointer, const Value *size) {
  std::optional<Place> place = credibleDeclaredPlace(pointer);
  return place && !coversReferences(*place, size, function_.getDataLayout());
}

Contents ContentAnalysis::of(const BulkOperation &operation) {
  const DataLayout &layout = operation.call->getDataLayout();
  SmallVector<Value *, 2> sides = operation.sides();

  for (Type *tag : operation.tags()) {
    if (!tag->isSized() || tag->isScalableTy()) return {Contents::kUnknown};
    if (holdsReferences(tag)) return {Contents::kTyped, {tag, 0, true}};
  }
  if (!operation.tags().empty()) return {Contents::kPlain};
  std::optional<uint64_t> bytes = constantSize(operation.size);
  if (bytes && *bytes < kWordSize) return {Contents::kPlain};

  for (Value *side : sides) {
    std::optional<Place> place = credibleDeclaredPlace(side);
    if (place && coversReferences(*place, operation.size, layout))
      return {Contents::kTyped, *place};
  }
  if (any_of(sides, [&](Value *side) { return isPlain(side, operation.size); })) {
    return {Contents::kPlain};
  }
  // In a module that uses words, a type that shows some references may hide others.
  if (usesWords(*function_.getParent())) return {Contents::kUnknown};
  for (Value *side : sides) {
    std::optional<Place> place = addressedPlace(side, layout);
    if (place && bytes && !isRawStorage(place->type) && describes(*place, *bytes, layout) &&
        coversReferences(*place, operation.size, layout)) {
      return {Contents::kTyped, *place};
    }
  }
  return {Contents::kUnknown};
}

const Instruction *findCopyOfReferences(Function &function) {
  ContentAnalysis analysis(function);
  for (Instruction &instruction : instructions(function)) {
    std::optional<BulkOperation> bulk = BulkOperation::of(instruction);
    if (bulk && analysis.of(*bulk).kind == Contents::kTyped) return &instruction;
  }
  return nullptr;
}

Plan planFor(const BulkOperation &operation, const Contents &contents,
             const Description &collector) {
  if (contents.kind == Contents::kPlain) return Plan::kKeep;
  const Description::Barriers &barriers = collector.barriers;
  bool writesHeap = isReference(operation.to->getType());
  bool isTyped = contents.kind == Contents::kTyped;
  bool needsBarriers, isClear = false;
  if (operation.from) {
    needsBarriers = (writesHeap && collector.requiresStoreBarriers()) ||
                    (isReference(operation.from->getType()) && collector.requiresLoadBarriers());
  } else {
    // A fill makes no address of an object, so only the values that it overwrites can matter.
    auto *byte = dyn_cast<Constant>(operation.byte);
    needsBarriers = !barriers.beforeStore.empty() || barriers.onStores;
    isClear = byte && byte->isNullValue();
    if (!writesHeap || !(isClear ? isTyped || needsBarriers : isTyped && needsBarriers))
      return Plan::kKeep;
  }
  std::optional<uint64_t> bytes = constantSize(operation.size);
  if (isShort(operation) && (isTyped || canMoveAsWords(operation, collector))) return Plan::kInline;
  bool hasFunction = operation.from ? !barriers.copy.empty() : isClear && !barriers.clear.empty();
  if (!needsBarriers || hasFunction) return Plan::kAbstract;
  const DataLayout &layout = operation.call->getDataLayout();
  Type *element = isTyped ? loopElementOf(contents.place, layout) : nullptr;
  if (element && (!bytes || *bytes % layout.getTypeAllocSize(element) == 0)) return Plan::kLoop;
  return isTyped && bytes && *bytes <= kMaxInspectedSize ? Plan::kInline : Plan::kImpossible;
}

std::string impossibleCopyMessage(const Description &collector) {
  return "this may move references, and the collector " + quote(collector.name) +
         " has no function for that; give both pointers an elementtype, or name a function for "
         "'copy' or 'clear' among its barriers";
}

void carryOut(Plan plan, const BulkOperation &operation, const Contents &contents) {
  switch (plan) {
    case Plan::kKeep:
      // A tag would outlive what it says: the optimizer merges copies and keeps either one's.
      operation.call->removeParamAttr(0, Attribute::ElementType);
      operation.call->removeParamAttr(1, Attribute::ElementType);
      break;
    case Plan::kInline:
      expandInline(operation, contents.place);
      break;
    case Plan::kLoop:
      expandAsLoop(operation, loopElementOf(contents.place, operation.call->getDataLayout()));
      break;
    case Plan::kAbstract:
    case Plan::kImpossible:  // The verifier has refused it.
      operation.makeAbstract();
      break;
  }
}

void lowerBulk(const BulkOperation &operation, const Description &collector) {
  IRBuilder<> builder(operation.call);
  bool isAbstract = operationOf(*operation.call).has_value();
  const std::string &function = operation.from ? collector.barriers.copy : collector.barriers.clear;
  if (isAbstract && operation.touchesHeap() && !function.empty()) {
    // The collector takes either kind of pointer, and one declaration serves both. But a compiler
    // with its own strategy may optimize again, which could reuse a cast after a safepoint.
    SmallVector<Value *, 3> arguments;
    for (Value *side : operation.sides()) {
      arguments.push_back(collector.isBarriersOnly()
                              ? side
                              : builder.CreateAddrSpaceCast(side, builder.getPtrTy()));
    }
    arguments.push_back(operation.size);
    // tenure-insert-barriers puts the target's object in the target's place.
    if (collector.barriersTakeHolder) {
      arguments.push_back(isReference(operation.to->getType())
                              ? operation.to
                              : Constant::getNullValue(referenceType(builder.getContext())));
    }
    callRuntime(builder, function, builder.getVoidTy(), arguments);
    operation.call->eraseFromParent();
  } else if (operation.atomicSize) {
    // LLVM would call a function that no library defines.
    expandAsLoop(operation, builder.getIntNTy(8 * operation.atomicSize));
  } else if (isAbstract) {
    replaceByIntrinsic(operation);
  }
}

bool isShort(const BulkOperation &operation) {
  return constantSize(operation.size).value_or(UINT64_MAX) <= kMaxInlineSize;
}

bool keepsSlotWhole(const BulkOperation &operation, const Contents &contents) {
  return contents.kind == Contents::kTyped &&
         constantSize(operation.size).value_or(UINT64_MAX) <= kMaxInspectedSize &&
         any_of(operation.sides(), [](Value *side) { return isa<AllocaInst>(baseOf(side)); });
}

void replaceByIntrinsic(const BulkOperation &operation) {
  IRBuilder<> builder(operation.call);
  MaybeAlign alignment = operation.call->getParamAlign(0);
  if (operation.from) {
    builder.CreateMemMove(operation.to, alignment, operation.from, operation.call->getParamAlign(1),
                          operation.size);
  } else {
    builder.CreateMemSet(operation.to, operation.byte, operation.size, alignment);
  }
  operation.call->eraseFromParent();
}

void expandInline(const BulkOperation &operation, const Place &place) {
  uint64_t bytes = cast<ConstantInt>(operation.size)->getZExtValue();
  const DataLayout &layout = operation.call->getDataLayout();
  IRBuilder<> builder(operation.call);

  struct Piece {
    uint64_t offset;
    Value *value;
  };
  SmallVector<Piece> pieces;
  Type *word = typeOfWords(operation);
  auto addressIn = [&](Value *side, uint64_t offset) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), side, offset);
  };
  // Every load comes before any store, which is right under overlap.
  for (uint64_t offset = 0, width; offset < bytes; offset += width) {
    uint64_t misalignment = (place.offset + offset) % kWordSize;
    width = bit_floor(std::min(bytes - offset, kWordSize - misalignment));
    Type *type = builder.getIntNTy(8 * width);
    if (width == kWordSize) {
      SlotKind kind = place.type ? place.kindAt(offset, layout) : SlotKind::kData;
      type = kind == SlotKind::kData || isWord(kind) ? word : referenceType(builder.getContext());
    }
    Value *value =
        operation.from
            ? orderLike(operation,
                        builder.CreateAlignedLoad(type, addressIn(operation.from, offset),
                                                  alignmentAt(operation, 1, offset)),
                        type)
            : filledValue(builder, operation.byte, type);
    pieces.push_back({offset, value});
  }
  for (auto [offset, value] : pieces) {
    orderLike(operation,
              builder.CreateAlignedStore(value, addressIn(operation.to, offset),
                                         alignmentAt(operation, 0, offset)),
              value->getType());
  }
  operation.call->eraseFromParent();
}

}  // namespace tenure
