// The barriers of `tenure-checked`: they keep heap slots in the mirror, and check each access
// against the layout of its object.

#ifndef TENURE_RUNTIME_COLLECTORS_CHECKED_BARRIERS_H_
#define TENURE_RUNTIME_COLLECTORS_CHECKED_BARRIERS_H_

#include "runtime/collectors/checked/space.h"

namespace tenure {

// A word in a heap object.
struct HeapSlot {
  Object holder;
  Word address;
  SlotKind kind;
};

// The reference that a slot holds, from what is stored in it, and the other way round.
Word decode(const CheckedSpace &space, const HeapSlot &slot, Word stored);
Word encode(const CheckedSpace &space, const HeapSlot &slot, Word value);

// The same for any slot that the program accesses as a reference. Those outside the heap are roots,
// and hold references as they are.
Word loadBarrier(const CheckedSpace &space, Word slot, Word stored);
Word storeBarrier(const CheckedSpace &space, Word slot, Word value);

// memmove, with both barriers on each reference.
void checkedCopy(const CheckedSpace &space, Word to, Word from, size_t size);

// Whether a slot of this kind may have a pointer as it is, and not in the mirror.
bool isUnchecked(SlotKind kind);

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_CHECKED_BARRIERS_H_
