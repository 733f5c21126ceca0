// They are named metadata, whose entries add up when modules are linked.

#include "transforms/ir/traits.h"

#include "llvm/IR/Constants.h"

namespace tenure {

using namespace llvm;

constexpr StringLiteral kTraitsMetadata = "tenure.traits";

uint32_t traitsOf(const Module &module) {
  const NamedMDNode *list = module.getNamedMetadata(kTraitsMetadata);
  if (!list) return 0;
  uint32_t traits = 0;
  for (const MDNode *entry : list->operands()) {
    for (const MDOperand &operand : entry->operands()) {
      if (const auto *bits = mdconst::dyn_extract_or_null<ConstantInt>(operand))
        traits |= bits->getLimitedValue(UINT32_MAX);
    }
  }
  return traits;
}

void addTraits(Module &module, uint32_t traits) {
  if ((traits & ~traitsOf(module)) == 0) return;
  Constant *bits = ConstantInt::get(Type::getInt32Ty(module.getContext()), traits);
  module.getOrInsertNamedMetadata(kTraitsMetadata)
      ->addOperand(MDNode::get(module.getContext(), ConstantAsMetadata::get(bits)));
}

}  // namespace tenure
