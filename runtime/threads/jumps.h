// longjmp and setcontext across the boundary between managed and native code.
//
// The thread takes the state of the code that it jumps to before the frames in between are lost,
// since another thread's collection may be walking those.

#ifndef TENURE_RUNTIME_THREADS_JUMPS_H_
#define TENURE_RUNTIME_THREADS_JUMPS_H_

namespace tenure {

// Readies the stand-ins for use in a signal handler. This call is also what takes them from the
// archive, in a program whose only jumps are in its shared libraries.
void watchForJumps();

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_JUMPS_H_
