// Drives weak references, ephemerons, finalizers, handles, hooks, hashes and snapshots.

#ifndef TENURE_FUZZ_HEAP_SERVICES_H_
#define TENURE_FUZZ_HEAP_SERVICES_H_

#include "fuzz/support/choices.h"

namespace tenure::fuzz {

// Each collection must leave just the objects that the model of liveness.h does. It starts the
// runtime, so a process calls it once.
void exerciseServices(Choices &choices);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_HEAP_SERVICES_H_
