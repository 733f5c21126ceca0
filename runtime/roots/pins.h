// The pins that tenure_pin holds.

#ifndef TENURE_RUNTIME_ROOTS_PINS_H_
#define TENURE_RUNTIME_ROOTS_PINS_H_

#include "runtime/base/address_map.h"
#include "runtime/threads/locks.h"

namespace tenure {

// By address. It needs `pinMutex`.
const AddressMap &pinCounts();

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_PINS_H_
