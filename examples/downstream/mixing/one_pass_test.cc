// A program that depends on one pass has LLVM, and neither MLIR nor clang.

#include <fstream>
#include <sstream>

#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "transforms/loop_idiom.h"

int main() {
  llvm::LoopPassManager passes;
  passes.addPass(tenure::LoopIdiomPass());
  std::stringstream mappings;
  mappings << std::ifstream("/proc/self/maps").rdbuf();
  auto has = [&](const char *library) { return mappings.str().find(library) != std::string::npos; };
  return !has("/libLLVM") || has("/libMLIR") || has("/libclang");
}
