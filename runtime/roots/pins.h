// The pins that tenure_pin holds.

#ifndef TENURE_RUNTIME_ROOTS_PINS_H_
#define TENURE_RUNTIME_ROOTS_PINS_H_

#include "runtime/base/address_map.h"
#include "runtime/base/mutex.h"

namespace tenure {

// Not the world's lock: waiting for that would let the object move before it is pinned. No thread
// stops for a collection while it holds this one.
extern Mutex pinMutex;

// By address. It needs that lock, since native code may unpin during a collection.
const AddressMap &pinCounts();

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_PINS_H_
