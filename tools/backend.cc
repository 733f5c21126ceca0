#include "tools/backend.h"

#include <mutex>

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "transforms/target/target.h"

namespace tenure {

using namespace llvm;

std::unique_ptr<TargetMachine> createTarget(int optimizationLevel, Triple triple) {
  static std::mutex registries;
  std::scoped_lock lock(registries);
  if (isSupportedTarget(triple) || !isPortableTarget(triple))
    triple = Triple(platformOf(triple).triple);
  if (findPlatform(triple) == &hostPlatform()) {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    InitializeNativeTargetAsmParser();
  } else {
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
  }
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  if (!target) return nullptr;
  Baseline baseline = baselineOf(triple);
  TargetOptions options;
  options.FunctionSections = options.DataSections = options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, baseline.cpu, baseline.features, options, Reloc::PIC_, std::nullopt,
      CodeGenOpt::getLevel(optimizationLevel).value_or(CodeGenOptLevel::Default)));
}

void emitCode(Module &module, TargetMachine &target, CodeGenFileType type, raw_pwrite_stream &out) {
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  target.addPassesToEmitFile(passes, out, nullptr, type);
  passes.run(module);
}

}  // namespace tenure
