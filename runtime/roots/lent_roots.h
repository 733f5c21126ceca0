// Memory of the program's own that is a root for a while: coroutines' frames, and exceptions.

#ifndef TENURE_RUNTIME_ROOTS_LENT_ROOTS_H_
#define TENURE_RUNTIME_ROOTS_LENT_ROOTS_H_

#include <span>

#include "collector/abi.h"
#include "runtime/base/address.h"

namespace tenure {

// Only managed code removes one that has a layout, so a collector may write to its slots.
struct LentRoot {
  Range memory;
  const TenureLayout *layout;  // Of an array with one element. Null: every word is a pin.
  void (*destructor)(void *);
};

// These need `blockMutex`.
std::span<const LentRoot> lentRoots();

// The one that contains `address`, if it starts not far before. Otherwise the range is empty.
Range findNearLentRoot(Word address);

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_LENT_ROOTS_H_
