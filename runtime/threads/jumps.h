// longjmp and setcontext across the boundary between managed and native code.
//
// The thread takes the state of the code that it jumps to before the frames in between are lost,
// since another thread's collection may be walking those.

#ifndef TENURE_RUNTIME_THREADS_JUMPS_H_
#define TENURE_RUNTIME_THREADS_JUMPS_H_

namespace tenure {

// Finds the C library's jumps, which a signal handler could not safely do.
void findOriginalJumps();

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_JUMPS_H_
