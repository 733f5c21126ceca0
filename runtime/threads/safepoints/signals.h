// Running the program's signal handlers, whatever their thread was doing.

#ifndef TENURE_RUNTIME_THREADS_SAFEPOINTS_SIGNALS_H_
#define TENURE_RUNTIME_THREADS_SAFEPOINTS_SIGNALS_H_

#include "runtime/base/address.h"

namespace tenure {

// For a jump to the frame whose stack pointer is `target`. It ends each handler that this leaves,
// and gives the thread the state that the handler found.
void leaveSignalHandlersFor(Word target);

// Whether, since the last call, a handler has left managed code for good. It may have done so
// between a store and its barrier.
bool mayHaveLostBarrier();

// For a handler that calls a function which handles references. Only one that is ending the program
// may.
void leaveHandlerOrRefuse(void *function);

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_SAFEPOINTS_SIGNALS_H_
