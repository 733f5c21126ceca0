// Puts every root of a frame at a known distance from its frame pointer, and lists those that last
// for the whole call.
//
// - A frame is never realigned, since LLVM may then address it from a register that a stack walk
//   cannot recover. An over-aligned slot is carved out of a larger one.
// - A slot that holds references is zeroed on entry and loses its lifetime markers, so that it
//   never holds another slot's data. A byval argument is copied to such a slot.
// - Slots of constant size and frame offset are listed once, in a stack map. The others are dynamic
//   areas, which are linked into a list as they are made.
//
// A conservative collector reads whole frames, so its slots are only aligned and zeroed.

#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/places.h"
#include "transforms/frames/frame_areas.h"
#include "transforms/ir/layouts.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/passes.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

class FrameLegalizer {
 public:
  FrameLegalizer(Function &function, const Description &collector)
      : function_(function),
        layout_(function.getDataLayout()),
        isWalked_(collector.hasStackTables()),
        entry_(function.getContext()) {}

  void run() {
    if (isWalked_) {
      function_.addFnAttr("no-realign-stack");
      function_.removeFnAttr("stackrealign");
      function_.removeFnAttr(Attribute::StackAlignment);
      function_.setUWTableKind(UWTableKind::Async);
    }
    // SafeStack would move roots out of the frame, whatever the collector.
    if (function_.hasFnAttribute(Attribute::SafeStack)) {
      function_.removeFnAttr(Attribute::SafeStack);
      if (!function_.hasStackProtectorFnAttr()) function_.addFnAttr(Attribute::StackProtectStrong);
    }
    survey();
    if (isWalked_ && mayBeWalked_) function_.addFnAttr("frame-pointer", "all");
    dropLifetimeMarkers();
    hoistStaticSlots(function_);
    entry_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    entry_.SetCurrentDebugLocation({});
    SmallVector<std::pair<Argument *, AllocaInst *>> copies = replaceByValArguments();

    SmallDenseMap<AllocaInst *, Value *> addresses;
    for (AllocaInst *slot : slots_) addresses[slot] = legalize(*slot);
    for (auto [argument, slot] : copies) {
      entry_.CreateMemCpy(addresses[slot], {}, argument, {},
                          layout_.getTypeAllocSize(argument->getParamByValType()));
    }
    if (dynamicAreas_) maintainDynamicAreas();
    if (hasSafepoints_ && hasTailCalls_ && mayMoveReturnAddress(function_)) saveReturnAddress();
    for (CallBase *call : byValTailCalls_) makeRoomForCopies(*call);
    areas_.emit(entry_);
  }

 private:
  void survey() {
    for (Instruction &instruction : make_early_inc_range(instructions(function_))) {
      if (auto *slot = dyn_cast<AllocaInst>(&instruction)) slots_.push_back(slot);
      auto *call = dyn_cast<CallBase>(&instruction);
      if (!call) continue;
      mayBeWalked_ |=
          becomesStatepoint(*call) || maySearchFrames(*call) ||
          !(isa<IntrinsicInst>(call) || call->getCalledOperand()->getName().starts_with("tenure"));
      if (call->isMustTailCall() && call->hasByValArgument() && !mayMoveReturnAddress(function_)) {
        byValTailCalls_.push_back(call);
      }
      if (operationOf(*call) == Operation::kPinSlot) {
        pins_.insert(baseOf(call->getArgOperand(0)));
        call->eraseFromParent();
      } else if (isa<LifetimeIntrinsic>(call)) {
        lifetimeMarkers_.push_back(call);
      } else if (becomesStatepoint(*call)) {
        hasSafepoints_ = isWalked_;
      } else if (call->getIntrinsicID() == Intrinsic::stackrestore ||
                 call->hasFnAttr(Attribute::ReturnsTwice)) {
        stackResets_.push_back(call);
      } else if (call->isTailCall() && !isa<IntrinsicInst>(call)) {
        hasTailCalls_ = true;
        // In these conventions both kinds are guaranteed, and LLVM 22 drops the stack arguments of
        // a musttail call.
        if (mayMoveReturnAddress(function_)) cast<CallInst>(call)->setTailCall();
      }
    }
  }

  bool hasReferences(const AllocaInst &slot) const {
    return pins_.contains(&slot) || holdsReferences(slot.getAllocatedType());
  }

  bool needsCarving(const AllocaInst &slot) const {
    return isWalked_ && slot.getAlign() > kStackAlignment;
  }

  SmallVector<std::pair<Argument *, AllocaInst *>> replaceByValArguments() {
    SmallVector<std::pair<Argument *, AllocaInst *>> copies;
    for (Argument &argument : function_.args()) {
      Type *type = argument.getParamByValType();
      if (!type || !hasSafepoints_) continue;
      bool pins = pins_.contains(&argument);
      if (!pins && !holdsReferences(type)) continue;
      AllocaInst *slot = createSlot(function_, type, argument.getName() + ".copy");
      Align alignment = argument.getParamAlign().value_or(layout_.getABITypeAlign(type));
      slot->setAlignment(std::max(alignment, Align(kWordSize)));
      if (pins) pins_.insert(slot);
      argument.replaceAllUsesWith(slot);
      slots_.push_back(slot);
      copies.emplace_back(&argument, slot);
    }
    return copies;
  }

  void dropLifetimeMarkers() {
    for (CallBase *marker : lifetimeMarkers_) {
      const auto *slot =
          dyn_cast<AllocaInst>(baseOf(marker->getArgOperand(marker->arg_size() - 1)));
      if (!slot || hasReferences(*slot) || needsCarving(*slot)) marker->eraseFromParent();
    }
  }

  // Returns the slot's address from now on.
  Value *legalize(AllocaInst &slot) {
    bool needsZeroing = hasReferences(slot);
    bool isOveraligned = needsCarving(slot);
    if (!needsZeroing && !isOveraligned) return &slot;
    bool pins = pins_.contains(&slot);
    Type *type = slot.getAllocatedType();
    bool isStatic = slot.isStaticAlloca();
    slot.setAlignment(std::max(slot.getAlign(), Align(kWordSize)));

    IRBuilder<> local(slot.getNextNode());
    IRBuilderBase &builder = isStatic ? static_cast<IRBuilderBase &>(entry_) : local;
    IRBuilder<> before(&slot);
    Value *count = before.CreateZExtOrTrunc(slot.getArraySize(), before.getInt64Ty());
    Value *size = before.CreateMul(count, before.getInt64(layout_.getTypeAllocSize(type)));
    Value *address = isOveraligned ? carve(slot, size, builder) : &slot;
    if (!needsZeroing) return address;

    // Even where nothing collects, a reference that was never set may be copied to the heap.
    builder.CreateMemSet(address, builder.getInt8(0), size, Align(kWordSize));
    if (!hasSafepoints_) return address;
    if (!isStatic || isOveraligned) {
      addDynamicArea(builder, address, size, pins ? nullptr : type, isStatic);
    } else if (pins) {
      areas_.add(slot, TENURE_AREA_PINS,
                 {0, kWordSize, cast<ConstantInt>(size)->getZExtValue() / kWordSize});
    } else {
      Type *whole = ArrayType::get(type, cast<ConstantInt>(count)->getZExtValue());
      for (const Run &run : runsOf(whole, layout_)) areas_.add(slot, TENURE_AREA_REFERENCES, run);
    }
    return address;
  }

  // Makes `slot` bytes enough to hold an aligned `size`, and returns where those start.
  static Value *carve(AllocaInst &slot, Value *size, IRBuilderBase &builder) {
    uint64_t alignment = slot.getAlign().value();
    SmallVector<Use *> uses = to_vector(make_pointer_range(slot.uses()));
    slot.setAllocatedType(builder.getInt8Ty());
    slot.setOperand(0, IRBuilder<>(&slot).CreateAdd(size, builder.getInt64(alignment)));
    slot.setAlignment(Align(kStackAlignment));
    Value *misalignment = builder.CreateNeg(builder.CreatePtrToInt(&slot, builder.getInt64Ty()));
    Value *aligned = builder.CreatePtrAdd(&slot, builder.CreateAnd(misalignment, alignment - 1));
    for (Use *use : uses) use->set(aligned);
    return aligned;
  }

  AllocaInst &createListedWord(int kind, const Twine &name) {
    AllocaInst *slot = createSlot(function_, entry_.getPtrTy(), name);
    areas_.add(*slot, kind, {0, kWordSize, 1});
    return *slot;
  }

  // Pushes a TenureStackBlock, which is freed with the memory that it describes.
  void addDynamicArea(IRBuilderBase &builder, Value *address, Value *size, Type *element,
                      bool isStatic) {
    Type *pointer = builder.getPtrTy();
    Constant *null = Constant::getNullValue(pointer);
    if (element && layout_.getTypeAllocSize(element) == 0) return;
    if (!dynamicAreas_) {
      dynamicAreas_ = &createListedWord(TENURE_AREA_BLOCKS, "areas");
      IRBuilder<>(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
          .CreateStore(null, dynamicAreas_, true);
    }
    Type *nodeType = ArrayType::get(pointer, sizeof(TenureStackBlock) / kWordSize);
    Value *node = isStatic ? createSlot(function_, nodeType, "area")
                           : builder.CreateAlloca(nodeType, nullptr, "area");
    Value *shape =
        element ? createLayout(*function_.getParent(), ArrayType::get(element, 0), nullptr) : null;
    Value *fields[] = {builder.CreateLoad(pointer, dynamicAreas_, true), shape, address, size};
    for (auto [index, value] : enumerate(fields)) {
      builder.CreateStore(value, builder.CreateConstGEP1_64(pointer, node, index), true);
    }
    builder.CreateStore(node, dynamicAreas_, true);
  }

  // Both llvm.stackrestore and longjmp free dynamic areas.
  void maintainDynamicAreas() {
    for (CallBase *call : stackResets_) {
      IRBuilder<> builder(call);
      Type *pointer = builder.getPtrTy();
      if (call->getIntrinsicID() == Intrinsic::stackrestore) {
        callRuntime(builder, "tenure_pop_blocks", builder.getVoidTy(),
                    {dynamicAreas_, call->getArgOperand(0)});
      } else {
        Value *saved = createSlot(function_, pointer, "areas.saved");
        builder.CreateStore(builder.CreateLoad(pointer, dynamicAreas_, true), saved, true);
        builder.SetInsertPoint(call->getNextNode());
        builder.CreateStore(builder.CreateLoad(pointer, saved, true), dynamicAreas_, true);
      }
    }
  }

  // LLVM gives wrong offsets from the stack pointer in such a frame. A dynamic slot makes it use
  // the frame pointer.
  void saveReturnAddress() {
    Value *address = entry_.CreateIntrinsic(Intrinsic::returnaddress, {}, {entry_.getInt32(0)});
    AllocaInst &slot = createListedWord(TENURE_AREA_RETURN_ADDRESS, "return_address");
    Value *none = entry_.CreateFreeze(entry_.getInt64(0));
    entry_.CreateStore(entry_.CreateAlloca(entry_.getInt8Ty(), none), &slot, true);
    entry_.CreateStore(address, &slot, true);
  }

  // LLVM 21 first copies a musttail call's byval arguments to the stack pointer, as for any call,
  // but reserves no room there. A dynamic slot that is made last lies just there.
  void makeRoomForCopies(CallBase &call) {
    uint64_t size = 0;
    for (const Use &argument : call.args()) {
      Type *copied = call.getParamByValType(argument.getOperandNo());
      Type *type = copied ? copied : argument->getType();
      Align alignment = std::max(call.getParamAlign(argument.getOperandNo()).valueOrOne(),
                                 layout_.getABITypeAlign(type));
      size = alignTo(alignTo(size, alignment) + layout_.getTypeAllocSize(type), kWordSize);
    }
    IRBuilder<> builder(&call);
    Value *room =
        builder.CreateAlloca(builder.getInt8Ty(), builder.CreateFreeze(builder.getInt64(size)));
    builder.CreateStore(builder.getInt8(0), room, true);
  }

  Function &function_;
  const DataLayout &layout_;
  bool isWalked_;
  IRBuilder<> entry_;
  bool mayBeWalked_ = false;  // It calls more than barriers and their like.
  bool hasSafepoints_ = false;
  bool hasTailCalls_ = false;
  SmallVector<AllocaInst *> slots_;
  SmallVector<CallBase *> lifetimeMarkers_;
  SmallVector<CallBase *> stackResets_;
  SmallVector<CallBase *> byValTailCalls_;
  SmallPtrSet<const Value *, 8> pins_;
  FrameAreas areas_;
  AllocaInst *dynamicAreas_ = nullptr;
};

}  // namespace

void LegalizeFramesPass::transform(Module &module, const Description &collector) {
  for (Function *function : managedFunctions(module)) FrameLegalizer(*function, collector).run();
  eraseUnusedOperations(module);
}

}  // namespace tenure
