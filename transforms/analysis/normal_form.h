// One spelling for each value, so that no analysis has to know the others.

#ifndef TENURE_TRANSFORMS_ANALYSIS_NORMAL_FORM_H_
#define TENURE_TRANSFORMS_ANALYSIS_NORMAL_FORM_H_

#include "llvm/IR/Function.h"

namespace tenure {

// Removes each instruction that only repeats an earlier value: a cast or an offset that does
// nothing, a choice with one outcome, or a member that is taken out of the aggregate it was put in.
// Code that cannot be reached goes too.
void dropRepetitions(llvm::Function &function);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_NORMAL_FORM_H_
