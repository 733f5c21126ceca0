// The slow path of a poll that the compiler added after its optimizer had run.
//
// What a trace function reads may be in this thread's registers there. So while the program has
// any, the thread goes on to a safepoint that the optimizer has seen.

#include "runtime/references/deferrable_poll.h"

#include "runtime/references/tables.h"
#include "runtime/threads/world.h"

namespace tenure {

void pollDeferrably(const void *frame) {
  if (isInSignalHandler()) return;
  PollWork *work = takeWorkAtPoll();
  // The collecting thread takes this lock only once all others have stopped.
  if (TableLock tables; hasTraceFunctions()) return;
  WorldLock lock(frame);
  if (work) work(lock);
}

}  // namespace tenure

void tenure_deferrable_poll() {
  tenure::pollDeferrably(__builtin_frame_address(0));
  asm volatile("");  // No tail call: a walk of the stack may start at this frame.
}
