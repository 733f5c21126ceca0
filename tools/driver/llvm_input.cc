#include "tools/driver/llvm_input.h"

#include "llvm/IR/IRBuilder.h"
#include "tools/backend.h"
#include "tools/crash_guard.h"
#include "tools/driver/errors.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/stated_layout.h"
#include "transforms/target/target.h"
#include "translate/llvm_io.h"

namespace tenure::driver {
namespace {

using namespace llvm;

// What a `main` with no result leaves in the result register must not be the exit status.
void giveMainAResult(Module &module) {
  Function *original = module.getFunction("main");
  if (!original || original->isDeclaration() || !original->getReturnType()->isVoidTy()) return;
  IRBuilder<> builder(module.getContext());
  Function *main = Function::Create(
      FunctionType::get(builder.getInt32Ty(), original->getFunctionType()->params(),
                        original->isVarArg()),
      original->getLinkage(), "", module);
  main->copyAttributesFrom(original);
  main->copyMetadata(original, 0);
  main->takeName(original);
  main->splice(main->end(), original);
  for (auto [from, to] : zip(original->args(), main->args())) from.replaceAllUsesWith(&to);
  for (ReturnInst *exit : collect<ReturnInst>(*main)) {
    if (CallInst *call = exit->getParent()->getTerminatingMustTailCall()) call->setTailCall(false);
    builder.SetInsertPoint(exit);
    builder.CreateRet(builder.getInt32(0));
    exit->eraseFromParent();
  }
  original->replaceAllUsesWith(main);
  original->eraseFromParent();
}

}  // namespace

absl::StatusOr<std::unique_ptr<TargetMachine>> chooseTarget(const std::string &path,
                                                            StringRef stated,
                                                            const Options &options) {
  Triple triple(stated.empty() ? options.target : Triple::normalize(stated));
  if (!options.target.empty() && !isSameTarget(triple, Triple(options.target))) {
    return failureIn(path, "the target is ", quote(stated), ", and --target names another");
  }
  bool links = options.emit == Emit::kExecutable && options.command != Command::kCheck;
  std::string start = "the target is " + quote(triple.str());
  if (links && options.target.empty() && &platformOf(triple) != &hostPlatform())
    return failureIn(path, start,
                     "; to link for it, give --target=", platformOf(triple).multiarchFolder.data());
  if (!triple.empty() && !isSupportedTarget(triple)) {
    if (links) {
      return failureIn(path, start, ", and Tenure links only for ", kPlatformNames.data(), "; use ",
                       kPlatformTargets.data(), ", or `tenure build --emit=obj` with tenure-boehm");
    }
    if (!isPortableTarget(triple)) {
      return failureIn(path, start, "; use ", kPortableTargets.data());
    }
  }
  std::unique_ptr<TargetMachine> target = createTarget(options.optimizationLevel, triple);
  if (!target) return failureIn(path, "this LLVM was built without ", quote(triple.getArchName()));
  return target;
}

absl::StatusOr<std::unique_ptr<Module>> parseLlvm(const Input &input, const Options &options,
                                                  LLVMContext &context) {
  // The parser needs a whole layout, for the alignments that the text leaves out.
  auto chooseLayout = [&](StringRef triple, StringRef stated) -> std::optional<std::string> {
    std::optional<DataLayout> parsed = expectedToStdOptional(DataLayout::parse(stated));
    auto target = chooseTarget(input.path, triple, options);
    if (!parsed || !fitsTarget(*parsed) || statesSizes(*parsed) || !target.ok())
      return std::nullopt;
    return (*target)->createDataLayout().getStringRepresentation();
  };
  // What clang has just written is not damaged.
  DecodingScope decoding(input.kind == InputKind::kLlvm ? *input.contents : MemoryBufferRef());
  auto module =
      readLlvm(*input.contents, context, {.isForMlir = false, .chooseLayout = chooseLayout});
  if (!module) return failure(toString(module.takeError()));
  return std::move(*module);
}

absl::Status prepareForLinking(Module &module, bool isShared) {
  const std::string &path = module.getModuleIdentifier();
  const Function *main = module.getFunction("main");
  if (main && !main->getReturnType()->isVoidTy() && !main->getReturnType()->isIntegerTy()) {
    return failureIn(path, "'main' must return an integer, or nothing");
  }

  module.setModuleFlag(Module::Min, "PIC Level", PICLevel::BigPIC);
  module.setModuleFlag(Module::Max, "PIE Level", isShared ? PIELevel::Default : PIELevel::Large);
  for (GlobalValue &value : module.global_values()) {
    if (!isShared && !value.isDeclarationForLinker() && !isa<GlobalIFunc>(value))
      value.setDSOLocal(true);
  }
  giveMainAResult(module);
  return absl::OkStatus();
}

}  // namespace tenure::driver
