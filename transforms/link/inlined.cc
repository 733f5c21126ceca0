#include "transforms/link/inlined.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr StringLiteral kInfix = ".tenure_library.";

// Before any other, since those of the lowering may read the library's layouts.
constexpr int kConstructorPriority = 0;

constexpr StringLiteral kRefusal =
    "tenure: '%s' was inlined from a library, but the program has another definition of it, or "
    "another build of that library; link the bitcode that it was inlined from, make the function "
    "weak, or turn inlining off (in CMake, TENURE_INLINING=OFF; in Bazel, "
    "--features=-tenure_inlining)\n";

}  // namespace

std::string ownName(StringRef name, StringRef hash) { return (name + kInfix + hash).str(); }

bool isLibrarysOwn(const GlobalValue &value) { return value.getName().contains(kInfix); }

void checkInlinedOnLoad(Module &module, ArrayRef<Inlined> all) {
  if (all.empty()) return;
  LLVMContext &context = module.getContext();
  IRBuilder<> builder(context);
  Type *pointer = builder.getPtrTy(), *number = builder.getInt32Ty();
  Function *constructor =
      Function::Create(FunctionType::get(builder.getVoidTy(), false), GlobalValue::InternalLinkage,
                       "tenure.check_inlined", module);
  builder.SetInsertPoint(BasicBlock::Create(context, "", constructor));
  Value *culprit = Constant::getNullValue(pointer);
  for (const auto &[function, hash] : all) {
    FunctionCallee own =
        module.getOrInsertFunction(ownName(function->getName(), hash), function->getFunctionType());
    // LLVM takes two names for two functions, so it must not see the comparison.
    auto *chosen = new GlobalVariable(module, pointer, true, GlobalValue::PrivateLinkage, function,
                                      "tenure.chosen");
    culprit = builder.CreateSelect(
        builder.CreateICmpEQ(builder.CreateLoad(pointer, chosen, true), own.getCallee()), culprit,
        builder.CreateGlobalString(function->getName(), "tenure.name"));
  }
  BasicBlock *refusal = BasicBlock::Create(context, "", constructor);
  BasicBlock *end = BasicBlock::Create(context, "", constructor);
  builder.CreateCondBr(builder.CreateIsNull(culprit), end, refusal);
  builder.SetInsertPoint(refusal);
  builder.CreateCall(
      module.getOrInsertFunction("dprintf", FunctionType::get(number, {number, pointer}, true)),
      {builder.getInt32(2), builder.CreateGlobalString(kRefusal, "tenure.refusal"), culprit});
  builder.CreateCall(module.getOrInsertFunction("_exit", builder.getVoidTy(), number),
                     builder.getInt32(1));
  builder.CreateUnreachable();
  builder.SetInsertPoint(end);
  builder.CreateRetVoid();
  appendToGlobalCtors(module, constructor, kConstructorPriority);
}

void weakenLibrarySymbols(Module &module) {
  for (GlobalObject &object : module.global_objects()) {
    if (!object.isDeclaration() || !isLibrarysOwn(object)) continue;
    object.setLinkage(GlobalValue::ExternalWeakLinkage);
    object.setDSOLocal(false);
  }
}

}  // namespace tenure
