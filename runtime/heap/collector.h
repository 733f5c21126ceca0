// What the rest of the runtime needs of a collector. Each of the three defines these.

#ifndef TENURE_RUNTIME_HEAP_COLLECTOR_H_
#define TENURE_RUNTIME_HEAP_COLLECTOR_H_

#include "runtime/heap/settings.h"
#include "runtime/object/object.h"
#include "runtime/tenure.h"
#include "runtime/threads/world.h"

namespace tenure {

enum class Placement { kMovable, kFixed };

// Gives a zeroed object, or none if the heap is full. `frame` is as for a WorldLock, and `size` is
// the paddedCellSize.
Object tryToAllocate(const void *frame, const TenureLayout &layout, uint64_t count, size_t size,
                     Placement placement);

void collectAll(const WorldLock &lock);

const Settings &heapSettings();
TenureStatistics heapStatistics(const WorldLock &lock);

// Whether an object's `address` is that of one which is collected.
bool isInHeap(Word address);

// The rest are for snapshots, which only the moving collectors write.

// Every object lies in it, with the address after its end.
Range heapRange();

// These two are for a world that has stayed stopped, or locked, since a collection.

// The object that `address` points into or one past, if any.
Object findObject(Word address);

// What a load barrier would give.
Word loadSlot(Word *slot);

}  // namespace tenure

#endif  // TENURE_RUNTIME_HEAP_COLLECTOR_H_
