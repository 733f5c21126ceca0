// Reads the exception tables that LLVM writes for ELF.

#ifndef TENURE_RUNTIME_PLATFORM_LANDING_PADS_H_
#define TENURE_RUNTIME_PLATFORM_LANDING_PADS_H_

#include <unwind.h>

#include "runtime/base/address.h"

namespace tenure {

struct LandingPad {
  Word address = 0;   // Zero if the call has none.
  Word selector = 0;  // Of its first `catch` clause. Zero if it only cleans up.
};

LandingPad findLandingPad(_Unwind_Context *frame);

void enterLandingPad(_Unwind_Context *frame, LandingPad pad, void *exception);

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_LANDING_PADS_H_
