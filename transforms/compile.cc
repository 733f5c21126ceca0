#include "transforms/compile.h"

#include "collector/strategy.h"
#include "llvm/IR/Verifier.h"
#include "transforms/analysis/addresses.h"
#include "transforms/from_clang.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/packed.h"
#include "transforms/ir/stated_layout.h"
#include "transforms/link/library.h"
#include "transforms/pipeline.h"
#include "transforms/run_pipeline.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

Error checkTarget(const Module &module, const TargetMachine &target) {
  const Triple &stated = module.getTargetTriple(), &wanted = target.getTargetTriple();
  if (!stated.empty() && !isSameTarget(Triple(stated.normalize()), wanted)) {
    return errorIn(module.getModuleIdentifier(), "the target is " + quote(stated.str()) +
                                                     ", and the target machine is for " +
                                                     quote(wanted.str()));
  }
  if (fitsTarget(module.getDataLayout())) return Error::success();
  return errorIn(module.getModuleIdentifier(), "the data layout is not the target's; leave it out");
}

// Such a module's statepoints are for its own compiler to make.
Error checkNoOwnStrategy(const Module &module) {
  for (const Function &function : module) {
    const Description *description = descriptionOf(function);
    if (!description || !description->isBarriersOnly()) continue;
    return errorIn(module.getModuleIdentifier(),
                   "the description of " + quote(description->name) +
                       " has only barriers; give it an allocation function, or compile with opt "
                       "and Tenure's pass plugin, and then your own statepoint passes");
  }
  return Error::success();
}

Error checkValid(const Module &module, StringRef lead) {
  std::string problems;
  raw_string_ostream stream(problems);
  if (!verifyModule(module, &stream)) return Error::success();
  auto culprit = find_if(module, [](const Function &function) { return verifyFunction(function); });
  std::string where = culprit == module.end() ? "" : ": in function " + quote(culprit->getName());
  return errorIn(module.getModuleIdentifier() + where, lead + StringRef(problems).rtrim());
}

Error run(Module &module, TargetMachine &target, StringRef pipeline) {
  return gatherErrors(module, [&] { runPipeline(module, target, pipeline); });
}

}  // namespace

Error prepareModule(Module &module, const TargetMachine &target, StringRef collector) {
  if (!collector.empty() && !findCollector(collector)) {
    return errorIn(module.getModuleIdentifier(),
                   "no collector is named " + quote(collector) +
                       "; use tenure, tenure-checked or tenure-boehm");
  }
  if (Error error = checkTarget(module, target)) return error;
  if (Error error = checkValid(module, "invalid LLVM IR: ")) return error;
  module.setTargetTriple(target.getTargetTriple());
  DataLayout layout = target.createDataLayout();
  if (Error error = gatherErrors(module, [&] { replaceDataLayout(module, layout); })) return error;
  adoptModuleOfRoots(module);
  if (Error error = gatherErrors(module, [&] { lowerClangAnnotations(module); })) return error;
  if (!collector.empty()) retargetCollector(module, collector);
  return checkNoOwnStrategy(module);
}

Error importLibraries(Module &module, TargetMachine &target, ArrayRef<MemoryBufferRef> libraries) {
  if (libraries.empty() || target.getOptLevel() == CodeGenOptLevel::None ||
      usesRawReferences(module)) {
    return Error::success();
  }
  if (Error error = collectorOf(module) ? run(module, target, "tenure-prepare") : Error::success())
    return error;
  return isPacked(module) ? importFrom(module, libraries) : Error::success();
}

Error compilePreparedModule(Module &module, TargetMachine &target,
                            ArrayRef<MemoryBufferRef> libraries) {
  // Today's start-up code ignores .ctors, LLVM's default, so the tables would go unregistered.
  target.Options.UseInitArray = true;
  // ORC's builder of target machines turns this on, and the runtime's thread-locals are real ones.
  if (isSupportedTarget(target.getTargetTriple())) target.Options.EmulatedTLS = false;
  int level = static_cast<int>(target.getOptLevel());
  if (Error error = importLibraries(module, target, libraries)) return error;
  bool isFinished = isLowered(module) && !isPacked(module);
  std::string pipeline = isFinished ? "tenure-verify" : "tenure<O" + std::to_string(level) + ">";
  // MLIR's vector dialect makes these, and LLVM's default pipeline leaves them.
  if (any_of(module, [](Function &each) { return each.getName().starts_with("llvm.matrix."); }))
    pipeline = "module(function(lower-matrix-intrinsics<minimal>))," + pipeline;
  if (Error error = run(module, target, pipeline)) return error;
  // A release build of LLVM would generate wrong code from invalid IR, and say nothing.
  return checkValid(module, "a fault in Tenure or LLVM made invalid IR; please report it: ");
}

Error compileModule(Module &module, TargetMachine &target, StringRef collector,
                    ArrayRef<MemoryBufferRef> libraries) {
  if (Error error = prepareModule(module, target, collector)) return error;
  return compilePreparedModule(module, target, libraries);
}

}  // namespace tenure
