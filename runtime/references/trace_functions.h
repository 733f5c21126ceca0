// Keeping a trace function out of the rest of the runtime. Its thread holds the runtime's locks,
// and would wait for itself.

#ifndef TENURE_RUNTIME_REFERENCES_TRACE_FUNCTIONS_H_
#define TENURE_RUNTIME_REFERENCES_TRACE_FUNCTIONS_H_

#include "runtime/tenure.h"
#include "runtime/threads/world.h"

namespace tenure {

// That of the trace function which this thread is running, or null.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local TenureVisitor *currentVisitor;

inline void refuseInTraceFunction() {
  if (!currentVisitor) [[likely]] {
    return;
  }
  fatal(
      "a trace function has allocated, called the runtime or left by longjmp; it may call only "
      "tenure_visit, and must return");
}

// The tables' lock, for a function that the program calls.
struct ApiLock {
  TableLock lock = (refuseInTraceFunction(), TableLock());
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_REFERENCES_TRACE_FUNCTIONS_H_
