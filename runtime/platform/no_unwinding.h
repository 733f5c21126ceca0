// Unwinding out of a function that the runtime has called back. An exception ends the program. The
// forced unwind of pthread_cancel and pthread_exit goes on.
//
// The runtime links no C++ library, so neither `noexcept` nor a destructor can do this.

#ifndef TENURE_RUNTIME_PLATFORM_NO_UNWINDING_H_
#define TENURE_RUNTIME_PLATFORM_NO_UNWINDING_H_

#include <unwind.h>

#include "runtime/base/fatal.h"

// Defines a personality that evaluates `cleanup` when a forced unwind leaves the function. It is
// static, so that an unwind table can name it with no relocation at run time.
#define TENURE_DEFINE_PERSONALITY(name, cleanup)                                              \
  [[gnu::used]] static int name(int version, int actions) asm("tenure." #name);               \
  static int name(int /*version*/, int actions) {                                             \
    if (!(actions & _UA_FORCE_UNWIND)) {                                                      \
      ::tenure::fatal(                                                                        \
          "an exception has left a finalizer, an out-of-memory handler, a trace function, a " \
          "collector's function or a switch of stacks; catch it there");                      \
    }                                                                                         \
    (cleanup);                                                                                \
    return _URC_CONTINUE_UNWIND;                                                              \
  }

// Makes that the personality of the function that this stands in, which must not be inlined.
#define TENURE_USE_PERSONALITY(name) asm volatile(".cfi_personality 0x1b, tenure." #name)

// The same, for a function that has nothing to clean up.
#define TENURE_REFUSE_UNWINDING() TENURE_USE_PERSONALITY(refuseUnwinding)

namespace tenure {

TENURE_DEFINE_PERSONALITY(refuseUnwinding, (void)0)

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_NO_UNWINDING_H_
