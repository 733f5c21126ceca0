// One entry for each `kGrain` bytes of an address range, found by the address.

#ifndef TENURE_RUNTIME_HEAP_SIDE_TABLE_H_
#define TENURE_RUNTIME_HEAP_SIDE_TABLE_H_

#include "runtime/platform/memory.h"

namespace tenure {

// Entries start as zeros, and copies of the table share them.
template <typename Entry, size_t kGrain>
class SideTable {
 public:
  // `range` starts on a multiple of kGrain. Its end has an entry too.
  void cover(Range range) {
    bias_ = addressOf(reserveArray<Entry>(range.size / kGrain + 1)) -
            range.start / kGrain * sizeof(Entry);
  }

  Entry &operator[](Word address) const {
    return *reinterpret_cast<Entry *>(bias_ + address / kGrain * sizeof(Entry));
  }

 private:
  Word bias_ = 0;  // Where the entry of address zero would lie.
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_HEAP_SIDE_TABLE_H_
