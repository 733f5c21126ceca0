// The slots of globals and thread-locals.

#ifndef TENURE_RUNTIME_OBJECT_GLOBALS_H_
#define TENURE_RUNTIME_OBJECT_GLOBALS_H_

#include <span>
#include "collector/abi.h"
#include "runtime/base/address.h"
#include "runtime/base/vector.h"

namespace tenure {

inline std::span<const TenureGlobalRoot> globalRoots(const TenureImage &image) {
  return {image.roots_begin, image.roots_end};
}

// The address of the calling thread's copy of a thread-local.
inline void *ownCopyOf(const TenureGlobalRoot &root) {
  return reinterpret_cast<void *(*)()>(root.address)();
}

// Calls visit(Word &slot). For a thread-local, `root` must have one thread's address.
template <typename Visit>
void forEachSlotOf(const TenureGlobalRoot &root, Visit &&visit) {
  for (size_t index = 0; index < root.count; ++index) {
    visit(*wordsAt(addressOf(root.address) + index * root.stride));
  }
}

// For the thread-locals of a thread that leaves, which a later destructor would find stale.
inline void clearRoots(const Vector<TenureGlobalRoot> &roots) {
  for (const TenureGlobalRoot &root : roots) forEachSlotOf(root, [](Word &slot) { slot = 0; });
}

}  // namespace tenure

#endif  // TENURE_RUNTIME_OBJECT_GLOBALS_H_
