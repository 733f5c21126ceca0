// Generates modules whose functions have any `gc` names.

#ifndef TENURE_FUZZ_GC_ROUND_TRIP_MODULES_H_
#define TENURE_FUZZ_GC_ROUND_TRIP_MODULES_H_

#include <map>
#include <string>

#include "fuzz/support/choices.h"

namespace tenure::fuzz {

struct GeneratedModule {
  std::string text;
  std::string meaning;                            // Of MLIR, as LLVM IR.
  std::map<std::string, std::string> collectors;  // By function. An empty one is none.
  bool isRefused = false;
};

GeneratedModule generateLlvmModule(Choices &choices);
GeneratedModule generateMlirModule(Choices &choices);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_GC_ROUND_TRIP_MODULES_H_
