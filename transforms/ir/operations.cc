#include "transforms/ir/operations.h"

#include <array>

#include "collector/description.h"
#include "collector/managed_names.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"

namespace tenure {
namespace {

using namespace llvm;

// In the order of Operation. The overloaded ones are followed by ':' and their signature.
constexpr std::array<StringLiteral, 26> kNames = {
    kAllocFunction,       kLayoutFunction,     kWordFunction,        kLengthFunction,
    kAllocBlockFunction,  kFreeBlockFunction,  kSafepointFunction,   kKeepAliveFunction,
    kTagFunction,         kUntagFunction,      kIsImmediateFunction, kPinFunction,
    kUnpinFunction,       kAllocFrameFunction, kFrameHandleFunction, "tenure.address",
    "tenure.reference",   "tenure.word_cast",  "tenure.difference",  "tenure.copy",
    "tenure.atomic_copy", "tenure.clear",      "tenure.pin_slot",    "tenure.escape",
    "tenure.may_stop",    "tenure.hold_frame"};

constexpr StringLiteral kBlockFamily = "tenure.block";

std::string overloadedName(Operation operation, FunctionType *type) {
  std::string name = kNames[static_cast<size_t>(operation)].str();
  raw_string_ostream(name) << ':' << *type;
  return name;
}

void neverCapturesArguments(Function &declaration) {
  for (Argument &argument : declaration.args()) {
    if (!argument.getType()->isPointerTy()) continue;
    argument.addAttr(Attribute::getWithCaptureInfo(declaration.getContext(), CaptureInfo::none()));
  }
}

// Like calloc: memory that is never read can be deleted, and reads as zeros while it is fresh. Its
// size is not stated, or the optimizer could put an untyped global or stack slot in its place.
void allocatesZeroed(Function &declaration, StringRef family) {
  declaration.addFnAttr(Attribute::getWithAllocKind(declaration.getContext(),
                                                    AllocFnKind::Alloc | AllocFnKind::Zeroed));
  declaration.addFnAttr("alloc-family", family);
  declaration.addRetAttr(Attribute::NoAlias);
  declaration.addRetAttr(Attribute::NonNull);
}

}  // namespace

std::optional<Operation> operationNamed(StringRef name) {
  if (!name.starts_with("tenure.")) return std::nullopt;
  const auto *found = find(kNames, name.split(':').first);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Operation>(found - kNames.begin());
}

std::optional<Operation> operationOf(const Value &value) {
  const auto *call = dyn_cast<CallBase>(&value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee ? operationNamed(callee->getName()) : std::nullopt;
}

ArrayRef<StringLiteral> publicOperationNames() {
  return ArrayRef(kNames).take_front(static_cast<size_t>(Operation::kAddress));
}

FunctionType *publicSignature(Operation operation, LLVMContext &context) {
  Type *reference = PointerType::get(context, kReferenceAddressSpace);
  Type *pointer = PointerType::getUnqual(context);
  Type *integer = Type::getInt64Ty(context);
  Type *nothing = Type::getVoidTy(context);
  switch (operation) {
    case Operation::kAlloc:
      return FunctionType::get(reference, {pointer, integer}, false);
    case Operation::kLayout:
    case Operation::kWord:
    case Operation::kFrameHandle:
      return FunctionType::get(pointer, {reference}, false);
    case Operation::kLength:
    case Operation::kUntag:
      return FunctionType::get(integer, {reference}, false);
    case Operation::kAllocBlock:
      return FunctionType::get(pointer, {pointer, integer}, false);
    case Operation::kPin:
      return FunctionType::get(pointer, {pointer, reference}, false);
    case Operation::kUnpin:
    case Operation::kFreeBlock:
      return FunctionType::get(nothing, {pointer}, false);
    case Operation::kAllocFrame:
      return FunctionType::get(reference, false);
    case Operation::kSafepoint:
      return FunctionType::get(nothing, false);
    case Operation::kKeepAlive:
      return FunctionType::get(nothing, {reference}, false);
    case Operation::kTag:
      return FunctionType::get(reference, {integer}, false);
    case Operation::kIsImmediate:
      return FunctionType::get(Type::getInt1Ty(context), {reference}, false);
    default:
      return nullptr;
  }
}

bool isWellFormedInternal(const Function &declaration, Operation operation) {
  bool isBinary = operation == Operation::kDifference || operation == Operation::kClear;
  size_t arity = isCopy(operation) ? 3 : (operation != Operation::kMayStop) + isBinary;
  return declaration.arg_size() == arity &&
         declaration.getName() == overloadedName(operation, declaration.getFunctionType());
}

void setOperationAttributes(Function &declaration, Operation operation) {
  LLVMContext &context = declaration.getContext();
  declaration.setAttributes({});
  declaration.setDoesNotThrow();
  declaration.setWillReturn();
  switch (operation) {
    case Operation::kAlloc:
      // It may read and write all memory that has escaped, since it may call the program's trace
      // functions and its out-of-memory handler. Any module may have registered those.
      allocatesZeroed(declaration, "tenure");
      break;
    case Operation::kAllocBlock:
      // The optimizer takes a block whose address has not escaped to be unchanged by a safepoint.
      // So it is, but for moves: a load that it forwards is a reference in a register, which is
      // relocated in its turn, and a store that it deletes is one that nothing would have read.
      allocatesZeroed(declaration, kBlockFamily);
      declaration.setOnlyAccessesInaccessibleMemory();
      break;
    case Operation::kFreeBlock:
      declaration.setOnlyAccessesInaccessibleMemOrArgMem();
      declaration.addFnAttr(Attribute::getWithAllocKind(context, AllocFnKind::Free));
      declaration.addFnAttr("alloc-family", kBlockFamily);
      declaration.addParamAttr(0, Attribute::AllocatedPointer);
      neverCapturesArguments(declaration);
      break;
    case Operation::kKeepAlive:
      // It reads memory, so that the stores which make other objects reachable from this one stay.
      declaration.setMemoryEffects(MemoryEffects::readOnly() |
                                   MemoryEffects::inaccessibleMemOnly());
      neverCapturesArguments(declaration);
      break;
    case Operation::kLayout:
    case Operation::kWord:
    case Operation::kLength:
      // A header never changes, as far as the program can tell.
      declaration.setDoesNotAccessMemory();
      neverCapturesArguments(declaration);
      break;
    case Operation::kTag:
    case Operation::kUntag:
    case Operation::kIsImmediate:
    case Operation::kWordCast:
    case Operation::kDifference:
      declaration.setDoesNotAccessMemory();
      declaration.setSpeculatable();
      break;
    case Operation::kAllocFrame:
    case Operation::kHoldFrame:
    case Operation::kSafepoint:
    case Operation::kMayStop:
      // Trace functions may run there, and a loop that waits for another thread must load again.
      break;
    case Operation::kPin:
    case Operation::kUnpin:
      // No access through the raw pointer moves past these, and each keeps its own slot.
      declaration.addFnAttr(Attribute::NoMerge);
      break;
    case Operation::kPinSlot:
      declaration.addFnAttr(Attribute::NoMerge);
      [[fallthrough]];
    case Operation::kAddress:
    case Operation::kFrameHandle:
    case Operation::kReference:
    case Operation::kEscape:
      // A side effect keeps these from being merged, hoisted or sunk.
      declaration.setOnlyAccessesInaccessibleMemory();
      break;
    case Operation::kCopy:
    case Operation::kAtomicCopy:
      declaration.addParamAttr(1, Attribute::ReadOnly);
      [[fallthrough]];
    case Operation::kClear:
      declaration.addFnAttr(kLeafAttribute);
      declaration.addParamAttr(0, Attribute::WriteOnly);
      declaration.setOnlyAccessesArgMemory();
      neverCapturesArguments(declaration);
      break;
  }
}

CallInst *createOperation(IRBuilderBase &builder, Operation operation, Type *result,
                          ArrayRef<Value *> arguments) {
  auto *type = FunctionType::get(
      result, map_to_vector(arguments, [](Value *value) { return value->getType(); }), false);
  std::string name = publicSignature(operation, builder.getContext())
                         ? kNames[static_cast<size_t>(operation)].str()
                         : overloadedName(operation, type);
  Module &module = *builder.GetInsertBlock()->getModule();
  Function *declaration = module.getFunction(name);
  if (!declaration) {
    declaration = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
    setOperationAttributes(*declaration, operation);
  }
  return builder.CreateCall(declaration, arguments);
}

void makeFreeToInline(CallInst &call) {
  call.addFnAttr(Attribute::get(call.getContext(), "call-inline-cost", "0"));
}

void eraseUnusedOperations(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    if (operationNamed(function.getName()) && function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace tenure
