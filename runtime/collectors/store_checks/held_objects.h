// Whether the program holds an object in place, so that a reference to it is good in any memory.

#ifndef TENURE_RUNTIME_COLLECTORS_STORE_CHECKS_HELD_OBJECTS_H_
#define TENURE_RUNTIME_COLLECTORS_STORE_CHECKS_HELD_OBJECTS_H_

#include "runtime/base/address.h"

namespace tenure {

// Whether the object at `address` is fixed, or tenure_pin holds that very address.
bool isPlainlyHeld(Word address);

// Whether any pin holds it, or there is no such object. This is for glanceAtWorld. It passes over
// `frame`, which is the calling thread's innermost, since the compiler knows the pins there.
bool isHeldAnywhere(Word address, Word frame);

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_STORE_CHECKS_HELD_OBJECTS_H_
