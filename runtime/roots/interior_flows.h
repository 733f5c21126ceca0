// Joins the flow graphs of the program's C and C++ files. collector/flows.h describes them.

#ifndef TENURE_RUNTIME_ROOTS_INTERIOR_FLOWS_H_
#define TENURE_RUNTIME_ROOTS_INTERIOR_FLOWS_H_

#include "collector/abi.h"

namespace tenure {

// Adds TENURE_TRAIT_INTERIOR if, with this image, an interior pointer may reach an unmarked slot of
// the heap. It needs the world's lock, and the program's tagging.
void joinFlows(const TenureImage &image);

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_INTERIOR_FLOWS_H_
