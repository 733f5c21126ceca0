// The slow path of a poll that the compiler added after its optimizer had run.
//
// What a trace function reads may be in this thread's registers there. So while the program has
// any, the thread goes on to a safepoint that the optimizer has seen.

#include "runtime/references/tables.h"
#include "runtime/threads/world.h"

using namespace tenure;

void tenure_deferrable_poll() {
  if (isInSignalHandler()) return;
  PollWork *work = takeWorkAtPoll();
  // The collecting thread takes this lock only once all others have stopped.
  if (TableLock tables; hasTraceFunctions()) return;
  WorldLock lock(__builtin_frame_address(0));
  if (work) work(lock);
}
