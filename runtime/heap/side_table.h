// One entry for each `kGrain` bytes of an address range, found by the address.

#ifndef TENURE_RUNTIME_HEAP_SIDE_TABLE_H_
#define TENURE_RUNTIME_HEAP_SIDE_TABLE_H_

#include "runtime/heap/reservation.h"

namespace tenure {

// Entries start as zeros, and copies of the table share them.
template <typename Entry, size_t kGrain>
class SideTable {
 public:
  // As for Reservation::addTable. `range` starts on a multiple of kGrain.
  void cover(Reservation &reservation, Range range) {
    bias_ = addressOf(reservation.addTable(range, kGrain, sizeof(Entry))) -
            range.start / kGrain * sizeof(Entry);
  }
  void cover(const Extent &extent) { cover(extent.reservation(), extent.range()); }

  Entry &operator[](Word address) const {
    return *reinterpret_cast<Entry *>(bias_ + address / kGrain * sizeof(Entry));
  }

 private:
  Word bias_ = 0;  // Where the entry of address zero would lie.
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_HEAP_SIDE_TABLE_H_
