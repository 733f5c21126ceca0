// The executable, the shared objects and a JIT's modules that have managed code.

#ifndef TENURE_RUNTIME_ROOTS_IMAGES_H_
#define TENURE_RUNTIME_ROOTS_IMAGES_H_

#include "collector/abi.h"
#include "runtime/base/vector.h"
#include "runtime/object/globals.h"
#include "runtime/object/traits.h"

namespace tenure {

// A new one goes at the end, and a removal changes the order. These two need the world's lock,
// or `blockMutex`.
const Vector<const TenureImage *> &images();
size_t imageRemovals();

// Whether there has ever been an image.
bool hasStarted();

// The name of the program's collector, on which all images agree.
const char *collectorName();

// Each runtime library defines this. It runs once, under the lock, before any managed code.
void startCollector();

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_IMAGES_H_
