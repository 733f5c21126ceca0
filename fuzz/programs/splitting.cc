#include "fuzz/programs/splitting.h"

#include "collector/flows.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "transforms/ir/managed_ir.h"

namespace tenure::fuzz {

using namespace llvm;

void exposeDefinitions(Module &module, StringRef prefix, GlobalValue::VisibilityTypes visibility) {
  for (GlobalValue &value : module.global_values()) {
    if (value.isDeclaration() || value.hasAppendingLinkage()) continue;
    if (value.hasLocalLinkage()) {
      value.setName(prefix + value.getName());
      value.setLinkage(GlobalValue::ExternalLinkage);
      value.setVisibility(visibility);
    } else if (value.hasLinkOnceLinkage()) {
      value.setLinkage(GlobalValue::getWeakLinkage(value.hasLinkOnceODRLinkage()));
    }
    value.setDSOLocal(!value.hasDefaultVisibility());
  }
}

std::unique_ptr<Module> splitOff(Module &module, function_ref<bool()> wanted) {
  SmallVector<Function *> moved = managedFunctions(module);
  erase_if(moved, [&](Function *function) {
    return any_of(function->users(), IsaPred<GlobalAlias>) ||
           any_of(*function, std::mem_fn(&BasicBlock::hasAddressTaken)) || !wanted();
  });
  ValueToValueMapTy copies;
  std::unique_ptr<Module> other = CloneModule(
      module, copies, [&](const GlobalValue *value) { return is_contained(moved, value); });
  other->setModuleInlineAsm("");
  for (Function *function : moved) {
    cast<Function>(copies[function])->setComdat(nullptr);
    function->deleteBody();
    function->setComdat(nullptr);
  }
  for (GlobalVariable &declared : make_early_inc_range(other->globals())) {
    declared.setSection("");
    declared.clearMetadata();
    // The verifier knows a file of C by this one.
    if (declared.use_empty() && !declared.getName().contains(kFlowsVariable))
      declared.eraseFromParent();
  }
  return other;
}

}  // namespace tenure::fuzz
