#include "tools/driver/assembly.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/Regex.h"

namespace tenure::driver {

using namespace llvm;

bool namesSymbolsInAssembly(const Module &module) {
  // A letter in an operand that is no register and no argument. `${0:c}` is an argument.
  static const Regex kName("[^[:space:];][ \t,([+*\"-]+(\\$\\$)?[A-Za-z_.]|[a-zA-Z]:[A-Za-z_.]");
  if (!module.getModuleInlineAsm().empty()) return true;
  return any_of(module, [](const Function &function) {
    return any_of(instructions(function), [](const Instruction &instruction) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      return call && call->isInlineAsm() &&
             kName.match(cast<InlineAsm>(call->getCalledOperand())->getAsmString());
    });
  });
}

}  // namespace tenure::driver
