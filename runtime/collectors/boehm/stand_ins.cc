#include "runtime/collectors/boehm/stand_ins.h"

#include "runtime/collectors/boehm/threads.h"

namespace tenure::boehm {

constinit ProgramHooks programHooks;

}  // namespace tenure::boehm

using namespace tenure;
using namespace tenure::boehm;

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

TENURE_STAND_IN void GC_set_on_collection_event(GC_on_collection_event_proc hook) {
  programHooks.onEvent = hook;
}

TENURE_STAND_IN GC_on_collection_event_proc GC_get_on_collection_event() {
  return programHooks.onEvent;
}

TENURE_STAND_IN void GC_set_push_other_roots(GC_push_other_roots_proc hook) {
  programHooks.pushRoots = hook;
}

// Programs call the one that they have replaced, without testing it.
TENURE_STAND_IN GC_push_other_roots_proc GC_get_push_other_roots() {
  GC_push_other_roots_proc hook = programHooks.pushRoots;
  return hook ? hook : +[] {};
}

TENURE_STAND_IN void GC_set_sp_corrector(GC_sp_corrector_proc hook) {
  programHooks.correctStackPointer = hook;
}

TENURE_STAND_IN GC_sp_corrector_proc GC_get_sp_corrector() {
  return programHooks.correctStackPointer;
}

TENURE_STAND_IN void GC_set_stackbottom(void *thread, const GC_stack_base *bottom) {
  programHooks.setsStackBottoms = true;
  TENURE_BOEHMS_OWN(GC_set_stackbottom)(thread, bottom);
}

// The tables need each collection to mark everything, in one stop.
TENURE_STAND_IN void GC_enable_incremental() {}

// A reference points past its object's header.
TENURE_STAND_IN void GC_set_all_interior_pointers(int /*value*/) {}

// The runtime's own handlers call the library's, at every fork.
TENURE_STAND_IN void GC_atfork_prepare() {}
TENURE_STAND_IN void GC_atfork_parent() {}
TENURE_STAND_IN void GC_atfork_child() {}

// A thread that has run managed code has roots until it ends.
TENURE_STAND_IN int GC_unregister_my_thread() {
  if (ownThread.ownStack.size == 0) return TENURE_BOEHMS_OWN(GC_unregister_my_thread)();
  ownThread.mustUnregister = true;
  return GC_SUCCESS;
}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
