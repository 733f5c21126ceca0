#include "transforms/ir/packed.h"

namespace tenure {

using namespace llvm;

StringRef fileOf(const Function &function) {
  Attribute file = function.getFnAttribute(kFileAttribute);
  return file.isValid() ? file.getValueAsString() : function.getParent()->getModuleIdentifier();
}

}  // namespace tenure
