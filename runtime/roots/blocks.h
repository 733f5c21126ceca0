// Blocks: memory outside the heap that has a layout, and that the program frees by hand.

#ifndef TENURE_RUNTIME_ROOTS_BLOCKS_H_
#define TENURE_RUNTIME_ROOTS_BLOCKS_H_

#include "runtime/object/object.h"
#include "runtime/threads/locks.h"

namespace tenure {

// Has each block with room for a raw pointer treated as one that holds references. Call it before
// there are any.
void listBlocksOfRawPointers();

// Visits each block whose layout holds references. It needs `blockMutex`.
void forEachRootBlock(void (*visit)(Object block, void *context), void *context);

// The one among those whose payload contains `address`, if any. It needs `blockMutex`.
Object findRootBlock(Word address);

// For its lifetime, a freed block that holds references keeps its memory, since a collector that
// has found its slots may yet write to them. There is one at a time.
class DeferredFrees {
 public:
  DeferredFrees();
  ~DeferredFrees();
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_BLOCKS_H_
