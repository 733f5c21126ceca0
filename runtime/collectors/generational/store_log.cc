#include "runtime/collectors/generational/store_log.h"

#include "runtime/base/words.h"
#include "runtime/collectors/generational/write_barrier.h"
#include "runtime/threads/safepoints/safepoints.h"

namespace tenure {

void emptyStoreLog(Spaces &spaces, Vector<Word> &slots) {
  const Range all = spaces.all();
  const Word addressBits = ~tagging().tag_mask & kWordAddressBits;
  for (Word slot : slots) {
    Word target = loadRacing(slot) & addressBits;
    if (all.contains(target)) prefetchForStore(spaces, slot, target);
  }
  size_t added = 0;
  for (Word slot : slots) {
    Word target = loadRacing(slot) & addressBits;
    added += all.contains(target) && logStore(spaces, slot, target);
  }
  if (added != 0) spaces.newlyRemembered.fetch_add(added, std::memory_order_relaxed);
  slots.clear();
}

void emptyStoreLogs(Spaces &spaces) {
  for (Mutator *mutator : mutators()) emptyStoreLog(spaces, mutator->storeLog);
}

}  // namespace tenure
