// Where a function does not look at the triple, it has x86-64's limits. AArch64's are no tighter.

#include "collector/word_size.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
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

StringRef findTargetProblem(const Function &function) {
  if (!function.getParent()->getTargetTriple().isAArch64()) return "";
  if (function.hasFnAttribute(Attribute::SanitizeHWAddress) ||
      function.hasFnAttribute(Attribute::SanitizeMemTag)) {
    return "-fsanitize=hwaddress and -fsanitize=memtag tag the addresses of stack slots, where the "
           "collector cannot read them; compile this file without that flag";
  }
  StringRef signing = function.getFnAttribute("sign-return-address").getValueAsString();
  if (is_contained({CallingConv::Tail, CallingConv::SwiftTail}, function.getCallingConv()) &&
      !signing.empty() && signing != "none") {
    return "LLVM cannot sign the return address of a tailcc function; compile it without "
           "-mbranch-protection=pac-ret, or use musttail in another convention";
  }
  return "";
}

StringRef findTargetProblem(const Instruction &instruction) {
  const Module &module = *instruction.getModule();
  if (!module.getTargetTriple().isAArch64()) return "";
  if (isa<VAArgInst>(instruction)) {
    return "LLVM has no va_arg instruction for AArch64 Linux; read the va_list as clang does, or "
           "pass it to a function in C";
  }
  if (instruction.getType()->isX86_FP80Ty())
    return "AArch64 has no 80-bit floating point; use 64 or 128 bits";
  const auto *start = dyn_cast<VAStartInst>(&instruction);
  const auto *list =
      start ? dyn_cast<AllocaInst>(start->getArgList()->stripPointerCasts()) : nullptr;
  const DataLayout &layout = module.getDataLayout();
  std::optional<TypeSize> size = list ? list->getAllocationSize(layout) : std::nullopt;
  if (size && *size < layout.getTypeAllocSize(vaListType(module)))
    return "a va_list has four words on AArch64 Linux; make its stack slot that large";
  return "";
}

// AArch64's FastISel, which takes the functions that are optnone, reads a vector index as a scalar.
void avoidFaultsOfBackend(Function &function) {
  auto isVectorAddress = [](const Instruction &each) {
    return isa<GetElementPtrInst>(each) && each.getType()->isVectorTy();
  };
  if (function.getParent()->getTargetTriple().isAArch64() && function.hasOptNone() &&
      any_of(instructions(function), isVectorAddress)) {
    function.removeFnAttr(Attribute::OptimizeNone);
  }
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
