// Sharing Boehm's collector with a program that calls it too.
//
// The library has one of each hook and setting, and the runtime relies on some. So the runtime
// stands in for their setters: it keeps the program's hooks here and calls them from its own, and
// ignores the settings that a program cannot tell from their effect.

#ifndef TENURE_RUNTIME_COLLECTORS_BOEHM_STAND_INS_H_
#define TENURE_RUNTIME_COLLECTORS_BOEHM_STAND_INS_H_

#include <atomic>

#include "runtime/collectors/boehm/library.h"
#include "runtime/platform/interposition.h"

// The library's own definition of a function that has a stand-in. Where the library is linked
// statically, or comes first, that is the one which the name leads to.
#define TENURE_BOEHMS_OWN(function)                                  \
  [] {                                                               \
    static constinit Original<decltype(function)> hidden(#function); \
    return hidden.get() ? hidden.get() : (function);                 \
  }()

namespace tenure::boehm {

struct ProgramHooks {
  std::atomic<GC_on_collection_event_proc> onEvent;
  std::atomic<GC_push_other_roots_proc> pushRoots;
  std::atomic<GC_sp_corrector_proc> correctStackPointer;
  std::atomic<bool> setsStackBottoms;  // It tells the library of each stack that it switches to.
};

extern ProgramHooks programHooks;

}  // namespace tenure::boehm

#endif  // TENURE_RUNTIME_COLLECTORS_BOEHM_STAND_INS_H_
