// Changes to a module that is ready for the code generator, so that a run shows what it otherwise
// would not. runner/main.cc defines what they use.

#ifndef TENURE_FUZZ_PROGRAMS_PROBES_H_
#define TENURE_FUZZ_PROGRAMS_PROBES_H_

#include "llvm/IR/Module.h"

namespace tenure::fuzz {

// Makes each poll that would call `runtimeFunction` collect. A program has one thread, so nothing
// else would make its polls stop.
void collectAtEachPoll(llvm::Module &module, llvm::StringRef runtimeFunction);

// Counts the volatile stores of kMarkedValue that the program executes. No pass may change that
// number, even if nothing reads what they write.
void countMarkedStores(llvm::Module &module);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_PROBES_H_
