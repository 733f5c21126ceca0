#include "translate/bitcode_layout.h"

#include "llvm/Bitcode/BitcodeReader.h"

namespace tenure {

using namespace llvm;

void restoreLayout(Module &module, MemoryBufferRef file) {
  const Triple &triple = module.getTargetTriple();
  std::string producer = expectedToStdOptional(getBitcodeProducerString(file)).value_or("");
  StringRef name = producer;
  unsigned version = 0, changedIn = triple.isX86() ? 18 : (triple.isPPC64() ? 20 : 0);
  if (!name.consume_front("LLVM") || name.consumeInteger(10, version) || version >= changedIn) {
    return;
  }
  auto [before, after] = StringRef(module.getDataLayoutStr()).split("-i128:128");
  module.setDataLayout((before + after).str());
}

}  // namespace tenure
