// What the checks of stores need of a collector, beyond heap/collector.h.
//
// Both functions give the object that `address`, which is in the heap, points into or one past.

#ifndef TENURE_RUNTIME_COLLECTORS_STORE_CHECKS_COLLECTOR_H_
#define TENURE_RUNTIME_COLLECTORS_STORE_CHECKS_COLLECTOR_H_

#include "runtime/object/object.h"

namespace tenure {

// For managed code, with no lock. It may give none for a young object.
Object findOldObject(Word address);

// For glanceAtWorld.
Object findAnyObject(Word address);

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_STORE_CHECKS_COLLECTOR_H_
