// The runtime stands in for sigaction, so that each of the program's handlers runs inside its own.

#ifndef TENURE_RUNTIME_THREADS_SIGNAL_ACTIONS_H_
#define TENURE_RUNTIME_THREADS_SIGNAL_ACTIONS_H_

#include <csignal>

namespace tenure {

// One that takes only the number ignores the other arguments.
using SignalHandler = void(int, siginfo_t *, void *);

// From now on the child of a vfork leaves its parent's handlers alone.
void claimSignalActions();

// Each way of stopping threads defines these two.

// Changes an action that has a handler, before it is installed. Returns false if that handler is
// the collector's own, which runs by itself.
bool adaptAction(int signal, struct sigaction &action);

void runHandler(SignalHandler *handler, int signal, siginfo_t *info, ucontext_t *context);

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_SIGNAL_ACTIONS_H_
