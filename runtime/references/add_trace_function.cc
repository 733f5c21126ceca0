// The two ways to register a trace function. They are in a file of their own, so that the link
// shows whether a program can have one: see roots/unrooted_stores.h.

#include "runtime/base/fatal.h"
#include "runtime/references/tables.h"
#include "runtime/roots/unrooted_stores.h"
#include "runtime/tenure.h"
#include "runtime/tenure_references.h"

using namespace tenure;

void tenure_add_roots(TenureTraceFunction *trace, void *holder) {
  if (!trace) fatal("tenure_add_roots is given no function");
  noteTraceFunction();
  addRootCallback(trace, holder);
}

void tenure_barrier(TenureRef object, TenureTraceFunction *trace) {
  if (!object || isImmediate(tagging(), addressOf(object))) {
    fatal("tenure_barrier is given %p, which is no object", object);
  }
  if (!trace) fatal("tenure_barrier is given no function");
  noteTraceFunction();
  setHook(untagged(tagging(), addressOf(object)), trace);
}
