#include "transforms/ir/packed.h"

#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace tenure {

using namespace llvm;

GlobalValue &requireSymbol(Module &module, StringRef name) {
  GlobalVariable *symbol = module.getOrInsertGlobal(name, Type::getInt8Ty(module.getContext()));
  appendToUsed(module,
               new GlobalVariable(module, symbol->getType(), true, GlobalValue::PrivateLinkage,
                                  symbol, "tenure.requirement"));
  return *symbol;
}

void neverInline(Function &function) {
  function.removeFnAttr(Attribute::AlwaysInline);
  function.addFnAttr(Attribute::NoInline);
}

StringRef fileOf(const Function &function) {
  Attribute file = function.getFnAttribute(kFileAttribute);
  return file.isValid() ? file.getValueAsString() : function.getParent()->getModuleIdentifier();
}

}  // namespace tenure
