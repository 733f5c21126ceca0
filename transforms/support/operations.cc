#include "transforms/support/operations.h"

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
constexpr std::array<StringLiteral, 11> kNames = {
    kAllocFunction,       kLayoutFunction,    kWordFunction,       kLengthFunction,
    "tenure.address",     "tenure.reference", "tenure.difference", "tenure.copy",
    "tenure.atomic_copy", "tenure.clear",     "tenure.pin_slot"};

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

FunctionType *publicSignature(Operation operation, LLVMContext &context) {
  Type *reference = PointerType::get(context, kReferenceAddressSpace);
  Type *pointer = PointerType::getUnqual(context);
  Type *integer = Type::getInt64Ty(context);
  switch (operation) {
    case Operation::kAlloc:
      return FunctionType::get(reference, {pointer, integer}, false);
    case Operation::kLayout:
    case Operation::kWord:
      return FunctionType::get(pointer, {reference}, false);
    case Operation::kLength:
      return FunctionType::get(integer, {reference}, false);
    default:
      return nullptr;
  }
}

bool isWellFormedInternal(const Function &declaration, Operation operation) {
  bool isBinary = operation == Operation::kDifference || operation == Operation::kClear;
  size_t arity = isCopy(operation) ? 3 : 1 + isBinary;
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
      // Like calloc: an object that is never read can be deleted, and a fresh one reads as zeros.
      declaration.setOnlyAccessesInaccessibleMemory();
      declaration.addFnAttr(
          Attribute::getWithAllocKind(context, AllocFnKind::Alloc | AllocFnKind::Zeroed));
      declaration.addFnAttr("alloc-family", "tenure");
      declaration.addRetAttr(Attribute::NoAlias);
      declaration.addRetAttr(Attribute::NonNull);
      break;
    case Operation::kLayout:
    case Operation::kWord:
    case Operation::kLength:
      // A header never changes, as far as the program can tell.
      declaration.setDoesNotAccessMemory();
      neverCapturesArguments(declaration);
      break;
    case Operation::kDifference:
      declaration.setDoesNotAccessMemory();
      declaration.setSpeculatable();
      break;
    case Operation::kAddress:
    case Operation::kReference:
    case Operation::kPinSlot:
      // A side effect keeps these from being merged, hoisted or sunk.
      declaration.setOnlyAccessesInaccessibleMemory();
      break;
    case Operation::kCopy:
    case Operation::kAtomicCopy:
      declaration.addParamAttr(1, Attribute::ReadOnly);
      [[fallthrough]];
    case Operation::kClear:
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
  std::string name = overloadedName(operation, type);
  Module &module = *builder.GetInsertBlock()->getModule();
  Function *declaration = module.getFunction(name);
  if (!declaration) {
    declaration = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
    setOperationAttributes(*declaration, operation);
  }
  return builder.CreateCall(declaration, arguments);
}

void eraseUnusedOperations(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    if (operationNamed(function.getName()) && function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace tenure
