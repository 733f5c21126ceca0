// Where a function does not look at the triple, it has x86-64's limits, which serve AArch64 too.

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

std::optional<unsigned> firstCoercedArgument(const Triple &triple) {
  constexpr unsigned kIntegerRegisters = 6;
  return triple.isX86() && isSupportedTarget(triple) ? std::optional(kIntegerRegisters)
                                                     : std::nullopt;
}

Type *vaListType(const Module &module) {
  return ArrayType::get(Type::getInt64Ty(module.getContext()),
                        module.getTargetTriple().isAArch64() ? 4 : 3);
}

uint64_t prefetchDistance(const Triple &triple, uint64_t wanted) {
  constexpr uint64_t kLargestOffsetOnArm = 32760;
  return triple.isAArch64() ? std::min(wanted, kLargestOffsetOnArm) : wanted;
}

CodeModel::Model farDataCodeModel(const Triple &triple) {
  return triple.isAArch64() ? CodeModel::Large : CodeModel::Medium;
}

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

}  // namespace tenure
