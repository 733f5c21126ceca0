// The ways in which the files of a program can be optimized and lowered.

#ifndef TENURE_FUZZ_PROGRAMS_WAYS_H_
#define TENURE_FUZZ_PROGRAMS_WAYS_H_

#include "fuzz/programs/trial.h"
#include "llvm/Target/TargetMachine.h"

namespace tenure::fuzz {

// Each but the first splits a program that has one file.
enum class Way {
  kApart,     // Each file by itself.
  kJoined,    // As the driver does.
  kLinkTime,  // As -flto does.
  kInlining,  // Each is a library, and inlines from the others.
};

// Leaves lowered modules, or errors in the context.
void compileFiles(Modules &modules, Way way, llvm::TargetMachine &target, LlvmContext &context);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_WAYS_H_
