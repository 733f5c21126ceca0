// Checks for the constructs that the lowering does not handle.

#include "llvm/IR/IntrinsicInst.h"
#include "transforms/ir/aggregates.h"
#include "transforms/ir/coroutines.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/slots.h"
#include "transforms/target/target.h"
#include "transforms/verify/checks.h"

namespace tenure {
namespace {

using namespace llvm;

std::string findConventionProblem(CallingConv::ID convention) {
  if (keepsFramePointer(convention)) return "";
  return "the calling convention cc " + std::to_string(convention) +
         " is not supported in managed code; use ccc, fastcc or tailcc";
}

std::string findParameterProblem(const AttributeSet &attributes, Type *type,
                                 const DataLayout &layout) {
  for (Attribute::AttrKind kind : {Attribute::InAlloca, Attribute::Preallocated,
                                   Attribute::SwiftAsync, Attribute::SwiftError}) {
    if (!attributes.hasAttribute(kind)) continue;
    return (Attribute::getNameFromAttrKind(kind) +
            " is not supported in managed code; pass an ordinary pointer")
        .str();
  }
  Type *copied = attributes.getByValType();
  if (!copied) return "";
  if (isReference(type)) {
    return "a byval argument cannot be copied from the heap; copy it to a stack slot first";
  }
  std::string problem = holdsReferences(copied) ? findSlotProblem(copied, layout) : "";
  return problem.empty() ? "" : "a byval argument " + problem;
}

std::string findValueProblem(Type *type) {
  if (!holdsReferences(type)) return "";
  if (type->isScalableTy()) return "a scalable vector cannot hold references; use a fixed one";
  if (!type->isAggregateType() || referencePaths(type).size() <= kMaxReferencesInValue) return "";
  return "a value may hold at most " + std::to_string(kMaxReferencesInValue) +
         " references; keep this one in memory, and copy it with llvm.memcpy";
}

std::string findIntrinsicProblem(const CallBase &call, StringRef name) {
  for (StringRef prefix :
       {"llvm.experimental.gc.", "llvm.experimental.stackmap", "llvm.experimental.patchpoint"}) {
    if (name.starts_with(prefix)) {
      return "managed code cannot have statepoints or stack maps of its own; write plain calls, "
             "and Tenure makes them";
    }
  }
  if (name.starts_with("llvm.experimental.deoptimize") || name == "llvm.experimental.guard") {
    return "deoptimization is not supported; branch to ordinary code instead";
  }
  if (name.starts_with("llvm.coro.") && name.contains("async")) {
    return "async coroutines are not supported in managed code; use llvm.coro.id or "
           "llvm.coro.id.retcon";
  }
  if (name.starts_with("llvm.coro.alloca.") || name == "llvm.coro.begin.custom.abi") {
    return name.str() +
           " is not supported in managed code; use a stack slot of a fixed size, and "
           "llvm.coro.begin";
  }
  if (name == "llvm.eh.sjlj.setjmp") return "llvm.eh.sjlj.setjmp is not supported; call setjmp";
  if (name == "llvm.localescape")
    return "llvm.localescape is not supported; pass a pointer instead";
  return findUnbarrieredIntrinsic(call);
}

std::string findArgumentProblem(const CallBase &call, unsigned index) {
  Type *type = call.getArgOperand(index)->getType();
  std::string problem =
      findParameterProblem(call.getAttributes().getParamAttrs(index), type, call.getDataLayout());
  if (!problem.empty()) return problem;
  Type *copied = call.getParamByValType(index);
  if (!holdsReferences(copied ? copied : type)) return "";
  CallKind kind = classify(call);
  if (kind == CallKind::kReturnsTwice) {
    return "a function that returns twice cannot take a reference; keep its buffer on the stack";
  }
  if (kind == CallKind::kNative && copied) {
    return "references in a byval argument of native code cannot be pinned; pass them one by one";
  }
  if (kind == CallKind::kManaged && index >= call.getFunctionType()->getNumParams()) {
    return "a reference cannot be passed through '...' to managed code, since a va_list is no "
           "root; pass it as a named argument or in an array, or mark a C function "
           "\"tenure-native\"";
  }
  return "";
}

// LLVM's caller and callee then disagree on how much of the stack the callee pops.
std::string findTailConventionProblem(CallingConv::ID convention, FunctionType *type,
                                      const DataLayout &layout) {
  if (convention != CallingConv::Tail && convention != CallingConv::SwiftTail) return "";
  if (!passesVectorOnStack(type, layout)) return "";
  return "LLVM miscompiles a tailcc function that gets a vector on the stack; pass at most 8 "
         "vectors and floating-point values, and the rest in an object";
}

std::string findCallProblem(const CallBase &call) {
  if (Attribute refusal = call.getFnAttr(kRefusalAttribute); refusal.isValid())
    return refusal.getValueAsString().str();
  if (operationOf(call) == Operation::kAllocFrame &&
      !(call.getFunction()->isPresplitCoroutine() &&
        call.getModule()->getFunction("llvm.coro.id"))) {
    return "tenure.alloc_frame makes the frame of a switch-resumed coroutine; call it once, in a "
           "function that is marked presplitcoroutine";
  }
  if (call.hasOperandBundles() && !isa<AssumeInst>(call)) {
    return "the operand bundle " + quote(call.getOperandBundleAt(0).getTagName()) +
           " is not supported: Tenure's stack tables would not keep it; remove it";
  }
  if (const Function *callee = call.getCalledFunction(); callee && callee->isIntrinsic()) {
    return findIntrinsicProblem(call, callee->getName());
  }
  if (call.isMustTailCall()) {
    CallKind kind = classify(call);
    if (kind == CallKind::kNative || kind == CallKind::kReturnsTwice || operationOf(call)) {
      return "a musttail call cannot go to native code or to an operation; make it an ordinary "
             "call, or, if the callee is managed, give its declaration a gc name or a reference "
             "parameter";
    }
    if (call.getFunctionType()->isVarArg()) {
      return "a musttail call cannot pass on variable arguments; pass a va_list";
    }
  }
  if (isGuaranteedTailCall(call) && !canReturnFromTailCall(call.getType(), call.getDataLayout())) {
    return "a tail call can return at most three words and two floating-point values; return an "
           "object that holds them";
  }
  for (unsigned index : seq(call.arg_size())) {
    std::string problem = findArgumentProblem(call, index);
    if (!problem.empty()) return problem;
  }
  // A thunk can make a native call in any convention.
  return classify(call) == CallKind::kManaged ? findConventionProblem(call.getCallingConv()) : "";
}

std::string findProblem(const Instruction &instruction) {
  SmallVector<const Value *> values(instruction.operand_values());
  values.push_back(&instruction);
  for (const Value *value : values) {
    std::string problem = findValueProblem(value->getType());
    if (!problem.empty()) return problem;
  }
  if (const auto *call = dyn_cast<CallBase>(&instruction)) return findCallProblem(*call);
  if (isa<FuncletPadInst, CatchSwitchInst>(instruction)) {
    return "funclet exceptions are not supported; use landingpad";
  }
  if (isa<VAArgInst, LandingPadInst>(instruction) && holdsReferences(instruction.getType())) {
    return "a reference cannot come from a va_list or a landing pad, which are no roots; pass it "
           "in a named argument, a global or a thread-local";
  }
  const auto *slot = dyn_cast<AllocaInst>(&instruction);
  if (!slot) return "";
  if (slot->getAddressSpace() != 0 || slot->isSwiftError()) {
    return "a stack slot must be an ordinary one, in address space 0";
  }
  Type *type = slot->getAllocatedType();
  if (!holdsReferences(type)) return "";
  if (const auto *count = dyn_cast<ConstantInt>(slot->getArraySize())) {
    type = ArrayType::get(type, count->getLimitedValue());
  }
  std::string problem = findSlotProblem(type, slot->getDataLayout());
  return problem.empty() ? "" : "this stack slot " + problem;
}

}  // namespace

void checkConstructs(const Function &function, Reporter &reporter) {
  auto report = [&](const Value &subject, const std::string &problem) {
    if (problem.empty()) return;
    reporter.error(
        &subject,
        (&subject == &function ? "in " + quote(function.getName()) + ": " : "") + problem);
  };
  report(function, findTargetProblem(function).str());
  report(function, findConventionProblem(function.getCallingConv()));
  report(function, findTailConventionProblem(function.getCallingConv(), function.getFunctionType(),
                                             function.getDataLayout()));
  if (function.hasFnAttribute(Attribute::Naked) || function.hasFnAttribute("split-stack")) {
    report(function, "a managed function needs an ordinary frame; remove naked and split-stack");
  }
  if (function.hasFnAttribute(kUnsplitAttribute) && !function.isPresplitCoroutine()) {
    report(function,
           "LLVM has split this coroutine before Tenure could find its references; run "
           "tenure-split-coroutines in the place of coro-split");
  }
  for (const Argument &argument : function.args()) {
    report(function, findValueProblem(argument.getType()));
    report(function,
           findParameterProblem(function.getAttributes().getParamAttrs(argument.getArgNo()),
                                argument.getType(), function.getDataLayout()));
  }
  for (const Instruction &instruction : instructions(function)) {
    report(instruction, findProblem(instruction));
    report(instruction, findTargetProblem(instruction).str());
  }
}

}  // namespace tenure
