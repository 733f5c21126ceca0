// The runtime library for a collector that is not Tenure's: roots and threads, and no heap.

#include "runtime/roots/images.h"
#include "runtime/roots/root_set.h"
#include "runtime/tenure_roots.h"

extern "C" const char tenure_abi_v1_for_tenure_roots = 0;

void tenure::startCollector() {}

using namespace tenure;

void tenure_with_roots(void *frame, void *heap, size_t size, TenureCollectFunction *collect,
                       void *context) {
  static constinit RootSet rootSet;
  WorldLock lock(frame);
  StoppedWorld world(lock);
  retireAllocationBuffers();
  // One more byte takes in a pointer just past the last object.
  rootSet.gather(world, {addressOf(heap), size + 1});
  collect(rootSet.roots().data(), rootSet.roots().size(), context);
  rootSet.updateDerived();
}
