// What LLVM's code generator for AArch64 cannot do for managed code: each is avoided or refused.

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Statepoint.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

bool isArm(const Module &module) { return module.getTargetTriple().isAArch64(); }

bool popsItsArguments(CallingConv::ID convention) {
  return convention == CallingConv::Tail || convention == CallingConv::SwiftTail;
}

// Whether the callee may pop arguments from this frame. Eight words fit in registers.
bool mayShrinkFrame(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || !popsItsArguments(call->getCallingConv()) || call->isMustTailCall()) return false;
  const auto *statepoint = dyn_cast<GCStatepointInst>(call);
  unsigned registers = 0;
  for (const Use &argument : statepoint ? statepoint->actual_args() : call->args()) {
    Type *type = argument->getType();
    if (type->isAggregateType() || call->isByValArgument(argument.getOperandNo())) return true;
    registers += divideCeil(call->getDataLayout().getTypeSizeInBits(type).getKnownMinValue(), 64);
  }
  return registers > 8;
}

// Such a frame may keep the base of its slots in x19.
bool hasDynamicFrame(const Function &function) {
  return popsItsArguments(function.getCallingConv()) ||
         any_of(instructions(function), [](const Instruction &each) {
           const auto *slot = dyn_cast<AllocaInst>(&each);
           return (slot && !slot->isStaticAlloca()) || mayShrinkFrame(each);
         });
}

bool overwritesBase(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->getCallingConv() == CallingConv::PreserveNone && !call->isMustTailCall();
}

// LLVM gives up on such a call, or copies one argument over another.
bool canBeTailCall(const CallBase &call) {
  return !call.isMustTailCall() ||
         (!call.hasByValArgument() &&
          !call.getFunction()->getAttributes().hasAttrSomewhere(Attribute::ByVal));
}

bool usesMatrixState(AttributeSet attributes) {
  return any_of(attributes, [](Attribute each) {
    return each.isStringAttribute() && each.getKindAsString().starts_with("aarch64_");
  });
}

constexpr StringLiteral kMatrixProblem =
    "a call that may collect cannot keep SME's streaming mode or its state; put that code under a "
    "native function that has none of SME's attributes";

bool needsSve(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  StringRef name = intrinsic ? intrinsic->getCalledFunction()->getName() : "";
  auto isScalable = [](const Value *value) { return value->getType()->isScalableTy(); };
  return name.starts_with("llvm.aarch64.sve") || name.starts_with("llvm.vscale") ||
         isScalable(&instruction) || any_of(instruction.operand_values(), isScalable);
}

// LLVM would use SVE's registers for vectors of a fixed size too, and spill them whole.
void keepToNeon(Function &function) {
  auto isVector = [](const Instruction &each) { return each.getType()->isVectorTy(); };
  auto isStatepoint = [](const Instruction &each) { return isa<GCStatepointInst>(each); };
  if (none_of(instructions(function), isVector) || none_of(instructions(function), isStatepoint) ||
      any_of(instructions(function), needsSve) ||
      any_of(function.getFunctionType()->subtypes(),
             [](Type *part) { return part->isScalableTy(); })) {
    return;
  }
  StringRef features = function.getFnAttribute("target-features").getValueAsString();
  function.addFnAttr("target-features", (features + (features.empty() ? "-sve" : ",-sve")).str());
}

// Unoptimized, a compare-exchange overwrites the flags without saying so, and may be scheduled
// between another comparison and its use. No flags are live across blocks.
void isolateExchanges(Function &function) {
  SmallVector<Instruction *> exchanges;
  for (Instruction &each : instructions(function)) {
    if (isa<AtomicCmpXchgInst>(each)) exchanges.push_back(&each);
  }
  for (Instruction *exchange : reverse(exchanges)) {
    exchange->getParent()->splitBasicBlock(exchange->getNextNode());
    exchange->getParent()->splitBasicBlock(exchange);
  }
}

// LLVM then finds the slots without the stack pointer.
void makeFrameDynamic(Function &function) {
  IRBuilder<> builder(&function.front(), function.front().getFirstNonPHIOrDbgOrAlloca());
  auto *zero = FunctionType::get(builder.getInt64Ty(), false);
  auto *use = FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false);
  Value *size = builder.CreateCall(InlineAsm::get(zero, "mov $0, #0", "=r", true));
  builder.CreateCall(InlineAsm::get(use, "", "r", true),
                     builder.CreateAlloca(builder.getInt8Ty(), size));
}

}  // namespace

StringRef findTargetProblem(const Function &function) {
  if (!isArm(*function.getParent())) return "";
  if (function.hasFnAttribute(Attribute::SanitizeHWAddress) ||
      function.hasFnAttribute(Attribute::SanitizeMemTag)) {
    return "-fsanitize=hwaddress and -fsanitize=memtag tag the addresses of stack slots, where the "
           "collector cannot read them; compile this file without that flag";
  }
  if (function.getParent()->getCodeModel() == CodeModel::Large)
    return "LLVM has no thread-locals for -mcmodel=large; compile this file without that flag";
  StringRef signing = function.getFnAttribute("sign-return-address").getValueAsString();
  if (popsItsArguments(function.getCallingConv()) && !signing.empty() && signing != "none") {
    return "LLVM cannot sign the return address of a tailcc function; compile it without "
           "-mbranch-protection=pac-ret, or use musttail in another convention";
  }
  if (any_of(instructions(function), overwritesBase) && hasDynamicFrame(function)) {
    return "a preserve_none callee overwrites x19, which a frame of dynamic size needs; make that "
           "call from a function of its own, and mark it noinline";
  }
  return usesMatrixState(function.getAttributes().getFnAttrs()) ? StringRef(kMatrixProblem) : "";
}

StringRef findTargetProblem(const Instruction &instruction) {
  const Module &module = *instruction.getModule();
  if (!isArm(module)) return "";
  if (isa<VAArgInst>(instruction)) {
    return "LLVM has no va_arg instruction for AArch64 Linux; read the va_list as clang does, or "
           "pass it to a function in C";
  }
  if (instruction.getType()->isX86_FP80Ty())
    return "AArch64 has no 80-bit floating point; use 64 or 128 bits";
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call) return "";
  if (!canBeTailCall(*call)) {
    return "on AArch64 Linux, a function that takes or passes a byval argument cannot make a "
           "musttail "
           "call; pass the members, or an object that holds them";
  }
  const Function *callee = call->getCalledFunction();
  if (usesMatrixState(call->getAttributes().getFnAttrs()) ||
      (callee && usesMatrixState(callee->getAttributes().getFnAttrs()))) {
    return kMatrixProblem;
  }
  const auto *list = isa<VAStartInst>(call)
                         ? dyn_cast<AllocaInst>(call->getArgOperand(0)->stripPointerCasts())
                         : nullptr;
  const DataLayout &layout = module.getDataLayout();
  std::optional<TypeSize> size = list ? list->getAllocationSize(layout) : std::nullopt;
  if (size && *size < layout.getTypeAllocSize(vaListType(module)))
    return "a va_list has four words on AArch64 Linux; make its stack slot that large";
  return "";
}

void avoidFaultsOfBackend(Module &module) {
  if (!isArm(module)) return;
  // GlobalMerge would take a variable from its own section, and the linker would drop its roots.
  SmallVector<GlobalValue *> owners;
  for (GlobalVariable &table : module.globals()) {
    MDNode *link = table.getMetadata(LLVMContext::MD_associated);
    auto *owner =
        link ? mdconst::dyn_extract_or_null<GlobalVariable>(link->getOperand(0)) : nullptr;
    if (owner) owners.push_back(owner);
  }
  appendToCompilerUsed(module, owners);

  auto isVectorAddress = [](const Instruction &each) {
    return isa<GetElementPtrInst>(each) && each.getType()->isVectorTy();
  };
  for (Function &function : module) {
    // FastISel, which takes the functions that are optnone, reads a vector index as a scalar.
    if (function.hasOptNone() && any_of(instructions(function), isVectorAddress))
      function.removeFnAttr(Attribute::OptimizeNone);
    keepToNeon(function);
    isolateExchanges(function);
    // A reload may come after such a call, and before the stack pointer is put back.
    if (any_of(instructions(function), mayShrinkFrame)) makeFrameDynamic(function);
  }
}

}  // namespace tenure
