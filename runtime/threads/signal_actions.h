// The runtime stands in for sigaction, so that each of the program's handlers runs inside its own.

#ifndef TENURE_RUNTIME_THREADS_SIGNAL_ACTIONS_H_
#define TENURE_RUNTIME_THREADS_SIGNAL_ACTIONS_H_

namespace tenure {

// From now on the child of a vfork leaves its parent's handlers alone.
void claimSignalActions();

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_SIGNAL_ACTIONS_H_
