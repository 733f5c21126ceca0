// Marks on several threads, which steal work from each other.
//
// The threads last for one call. So a program that forks or exits never finds one running, and one
// with a small heap never has any.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_PARALLEL_MARKING_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_PARALLEL_MARKING_H_

#include "runtime/collectors/generational/spaces.h"
#include "runtime/collectors/generational/work_list.h"

namespace tenure {

struct MarkingShares {
  size_t allBytes;
  size_t busiestBytes;
  size_t allSteps;
};

// Scans a MarkWorker's `items` and all that they reach, and leaves none. The calling thread is one
// of the workers. There are fewer if the system has no more threads to give.
MarkingShares markInParallel(Spaces &spaces, WorkStack<Word> &items, size_t workers);

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_PARALLEL_MARKING_H_
