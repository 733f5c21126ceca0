#include "transforms/ir/non_integral.h"

#include "collector/description.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr StringLiteral kOriginalLayout = "tenure.data_layout";

}  // namespace

void makeReferencesNonIntegral(Module &module) {
  if (module.getDataLayout().isNonIntegralAddressSpace(kReferenceAddressSpace)) return;
  std::string original = module.getDataLayoutStr();
  module.getOrInsertNamedMetadata(kOriginalLayout)
      ->addOperand(MDNode::get(module.getContext(), MDString::get(module.getContext(), original)));
  module.setDataLayout(original.empty() ? "ni:1" : original + "-ni:1");
}

void restoreDataLayout(Module &module) {
  NamedMDNode *original = module.getNamedMetadata(kOriginalLayout);
  if (!original) return;
  module.setDataLayout(cast<MDString>(original->getOperand(0)->getOperand(0))->getString());
  original->eraseFromParent();
}

}  // namespace tenure
