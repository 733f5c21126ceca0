#include "runtime/roots/pins.h"

#include "runtime/base/assertions.h"
#include "runtime/base/fatal.h"
#include "runtime/base/keep_errno.h"
#include "runtime/object/object.h"
#include "runtime/tenure.h"

namespace tenure {

// tools/gdb/tenure_gdb.py reads it.
[[gnu::visibility("hidden")]] constinit PinCounts counts asm("tenure_pin_counts_");

bool PinCounts::remove(Word address) {
  AddressMap &map = mapFor(address);
  Word *count = map.find(address);
  if (count && --*count == 0) map.erase(address);
  return count != nullptr;
}

PinCounts &pinCounts() {
  TENURE_ASSERT(pinMutex.isHeld());
  return counts;
}

void checkUnexposed(Word number, const char *location) {
  if (isImmediate(tagging(), number)) return;
  {
    MutexLock lock(pinMutex);
    if (counts.contains(number)) return;
  }
  fatal(
      "%s: the number %p becomes a reference, and no live object has that address; an address as "
      "a number does not keep its object alive, so keep a reference or a handle too",
      location, static_cast<void *>(wordsAt(number)));
}

}  // namespace tenure

using namespace tenure;

// What looks like an immediate may be a pointer to an odd byte, so it is counted like any address.
// A collection passes over those that are in no object.
void *tenure_pin(void *reference) {
  if (!reference) return nullptr;
  KeepErrno keepErrno;
  MutexLock lock(pinMutex);
  counts.add(addressOf(reference));
  return reference;
}

void tenure_unpin(void *address) {
  if (!address) return;
  KeepErrno keepErrno;
  MutexLock lock(pinMutex);
  if (!counts.remove(addressOf(address))) fatal("tenure_unpin(%p) matches no tenure_pin", address);
}
