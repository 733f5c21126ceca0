// Respellings of a program's files: which of them a function is in, and their syntax.

#include "fuzz/programs/splitting.h"
#include "fuzz/respelling/respellings.h"
#include "llvm/ADT/StringExtras.h"

namespace tenure::fuzz {

using namespace llvm;

std::unique_ptr<Module> moveFunctions(Module &module, Choices &choices, int rarity) {
  auto visibility = choices.pick({GlobalValue::HiddenVisibility, GlobalValue::DefaultVisibility});
  // No library of the process may have such a name.
  exposeDefinitions(module, "local.", visibility);
  return splitOff(module, [&] { return choices.oneIn(rarity); });
}

// LLVM's parser forgets what a pointer points to, so the types need not agree.
std::string withTypedPointers(StringRef text, Choices &choices) {
  auto isInWord = [](char each) { return isAlnum(each) || StringRef("%@!$._-").contains(each); };
  std::string typed;
  while (!text.empty()) {
    size_t size = text.front() == '"' ? text.find('"', 1) + 1 : text.take_while(isInWord).size();
    StringRef token = text.take_front(std::max<size_t>(size, 1));
    text = text.drop_front(token.size());
    if (token != "ptr") {
      typed += token;
      continue;
    }
    typed += choices.word({"i8", "i64", "{}", "[0 x i32]", "i8*", "i8 addrspace(1)*"});
    typed += text.consume_front(" addrspace(1)") ? " addrspace(1)*" : "*";
  }
  return typed;
}

}  // namespace tenure::fuzz
