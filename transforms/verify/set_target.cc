// Gives a managed module the target's triple and data layout.
//
// Front ends often state no layout, or part of one. The code generator would use the target's all
// the same, and the offsets in layouts and root tables must be the ones that it uses.

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "transforms/ir/stated_layout.h"
#include "transforms/passes.h"
#include "transforms/target/target.h"

namespace tenure {

using namespace llvm;

void SetTargetPass::transform(Module &module, const Description & /*collector*/) {
  const Triple &triple = module.getTargetTriple();
  // The verifier checks the layout of another target, or refuses it.
  if ((!triple.empty() && !isSupportedTarget(triple)) || !fitsTarget(module.getDataLayout()))
    return;
  if (triple.empty()) module.setTargetTriple(Triple(hostPlatform().triple));
  std::string layout = platformOf(triple).dataLayout.str();
  for (StringRef part : split(module.getDataLayoutStr(), '-')) {
    if (part.starts_with("ni:")) layout += ("-" + part).str();
  }
  replaceDataLayout(module, DataLayout(layout));
}

}  // namespace tenure
