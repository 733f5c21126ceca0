// The executable, the shared objects and a JIT's modules that have managed code.

#ifndef TENURE_RUNTIME_ROOTS_IMAGES_H_
#define TENURE_RUNTIME_ROOTS_IMAGES_H_

#include <span>

#include "collector/abi.h"
#include "runtime/base/vector.h"

namespace tenure {

// A new one goes at the end, and a removal changes the order. These two need the world's lock.
const Vector<const TenureImage *> &images();
size_t imageRemovals();

// Whether there has ever been an image.
bool hasStarted();

// The name and tagging of the program's collector, on which all images agree.
const char *collectorName();
const TenureTagging &tagging();

inline std::span<const TenureGlobalRoot> globalRoots(const TenureImage &image) {
  return {image.roots_begin, image.roots_end};
}

// The address of the calling thread's copy of a thread-local.
inline void *ownCopyOf(const TenureGlobalRoot &root) {
  return reinterpret_cast<void *(*)()>(root.address)();
}

// Each runtime library defines this. It runs once, under the lock, before any managed code.
void startCollector();

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_IMAGES_H_
