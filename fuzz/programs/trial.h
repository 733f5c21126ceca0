// Generates a program, and requires Tenure to treat it as its generator says. A valid one must
// print the same under stress, on each moving collector, as it does unoptimized on a heap that
// never collects. Any other must be refused.

#ifndef TENURE_FUZZ_PROGRAMS_TRIAL_H_
#define TENURE_FUZZ_PROGRAMS_TRIAL_H_

#include <functional>
#include <memory>
#include <vector>

#include "fuzz/programs/programs.h"
#include "fuzz/support/llvm_support.h"

namespace tenure::fuzz {

using Modules = std::vector<std::unique_ptr<llvm::Module>>;

// Changes the managed IR that Tenure is about to compile, once for each collector. It gets one
// module, and may leave several.
using Rewrite = std::function<void(Modules &, const Program &, LlvmContext &)>;

void tryProgram(Choices &choices, const Rewrite &rewrite = {});

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_TRIAL_H_
