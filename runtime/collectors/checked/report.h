// How `tenure-checked` stops a program.

#ifndef TENURE_RUNTIME_COLLECTORS_CHECKED_REPORT_H_
#define TENURE_RUNTIME_COLLECTORS_CHECKED_REPORT_H_

#include "runtime/collectors/checked/space.h"

namespace tenure {

// Prints the message and the calling thread's stack, and exits with status 1.
[[noreturn, gnu::format(printf, 1, 2)]] void reportFault(const char *format, ...);

// Turns an access to the unmapped parts of `space` into a report. Other faults go on to the handler
// that was there before.
void catchFaultsIn(const CheckedSpace &space);

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_CHECKED_REPORT_H_
