// A module as lines of text, in a form that is the same for modules that compareModules takes as
// equal. LLVM's own printer makes them, so they show even what the translator knows nothing of.

#ifndef TENURE_TRANSLATE_COMPARE_NORMAL_FORM_H_
#define TENURE_TRANSLATE_COMPARE_NORMAL_FORM_H_

#include <map>
#include <string>
#include <vector>

#include "llvm/IR/Module.h"

namespace tenure::comparing {

struct NormalForm {
  // The lines of each symbol, type and property, by its name.
  std::map<std::string, std::vector<std::string>> entries;
  // The line that defines each metadata node, by its number. The numbers differ between modules.
  std::vector<std::string> nodes;
};

NormalForm normalFormOf(const llvm::Module &module);

}  // namespace tenure::comparing

#endif  // TENURE_TRANSLATE_COMPARE_NORMAL_FORM_H_
