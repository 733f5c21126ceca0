// These are x86-64's and its System V convention's, except where a function looks at the triple.

#include "collector/word_size.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

// The registers that a value takes. Counting stops well above what any convention has.
struct Registers {
  uint64_t integer = 0;
  uint64_t floating = 0;

  void add(Type *type, const DataLayout &layout) {
    constexpr uint64_t kPlenty = 8;
    if (type->isArrayTy()) {
      for (uint64_t left = std::min(type->getArrayNumElements(), kPlenty); left != 0; --left) {
        if (integer + floating < kPlenty) add(type->getArrayElementType(), layout);
      }
    } else if (type->isStructTy()) {
      for (Type *member : type->subtypes()) add(member, layout);
    } else if (type->isSized()) {
      uint64_t bits = layout.getTypeSizeInBits(type).getKnownMinValue();
      type->isIntOrPtrTy() ? integer += divideCeil(bits, 64) : floating += divideCeil(bits, 128);
    }
  }
};

}  // namespace

Baseline baselineOf(const Triple &triple) {
  // RV64GC is what systems with an operating system have.
  return {triple.isX86() ? "x86-64" : "", triple.isRISCV() ? "+m,+a,+f,+d,+c" : ""};
}

Type *vaListType(LLVMContext &context) { return ArrayType::get(Type::getInt64Ty(context), 3); }

bool keepsFramePointer(CallingConv::ID convention) {
  return is_contained(
      {CallingConv::C, CallingConv::Fast, CallingConv::Cold, CallingConv::Tail, CallingConv::Swift,
       CallingConv::SwiftTail, CallingConv::PreserveMost, CallingConv::PreserveAll,
       CallingConv::PreserveNone, CallingConv::X86_64_SysV},
      convention);
}

bool fitsInReturnRegisters(Type *type) {
  auto isInteger = [](Type *part) {
    return part->isPointerTy() || (part->isIntegerTy() && part->getIntegerBitWidth() <= 64);
  };
  auto isSimple = [&](Type *part) {
    return isInteger(part) || part->isFloatTy() || part->isDoubleTy();
  };
  if (type->isVoidTy() || isSimple(type)) return true;
  return type->isStructTy() && type->getStructNumElements() != 0 &&
         type->getStructNumElements() <= 2 && all_of(type->subtypes(), isSimple);
}

bool canReturnFromTailCall(Type *type, const DataLayout &layout) {
  Registers needed;
  needed.add(type, layout);
  return needed.integer <= 3 && needed.floating <= 2;
}

bool passesVectorOnStack(FunctionType *type, const DataLayout &layout) {
  constexpr uint64_t kVectorRegisters = 8;
  uint64_t needed = 0;
  for (Type *parameter : type->params()) {
    Registers registers;
    registers.add(parameter, layout);
    needed += registers.floating;
    if (needed > kVectorRegisters && registers.floating != 0 &&
        layout.getABITypeAlign(parameter) > kWordSize) {
      return true;
    }
  }
  return false;
}

// On AArch64, LLVM gives the frame pointer for a DWARF CFA.
Value *endOfFrame(IRBuilderBase &builder) {
  return builder.GetInsertBlock()->getModule()->getTargetTriple().isAArch64()
             ? builder.CreateIntrinsic(Intrinsic::sponentry, {builder.getPtrTy()}, {})
             : builder.CreateIntrinsic(Intrinsic::eh_dwarf_cfa, {}, {builder.getInt32(0)});
}

// LLVM gives an offset from the stack pointer only in a frame of constant size, which then counts
// the saved frame pointer.
std::optional<int64_t> offsetFromFramePointer(unsigned dwarfRegister, int64_t offset,
                                              uint64_t frameSize) {
  constexpr unsigned kFramePointer = 6, kStackPointer = 7;
  if (dwarfRegister == kFramePointer) return offset;
  if (dwarfRegister != kStackPointer || frameSize == UINT64_MAX) return std::nullopt;
  return offset - static_cast<int64_t>(frameSize - kWordSize);
}

}  // namespace tenure
