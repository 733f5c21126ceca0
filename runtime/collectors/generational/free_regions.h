// The regions that have no object, and whether the system still gives them memory.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_FREE_REGIONS_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_FREE_REGIONS_H_

#include "runtime/base/vector.h"
#include "runtime/collectors/generational/region_tables.h"

namespace tenure {

// They are tracked by the chunk, which is the size of a huge page. If it is one, the system would
// fill it up again after a part of it has gone back, so such a chunk has small pages until it is
// whole or empty.
class FreeRegions {
 public:
  constexpr explicit FreeRegions(Extent &extent) : extent_(extent) {}

  // The chunks that have ever been used.
  Range usedRange() const { return {extent_.range().start, chunks_.size() * kHugePageSize}; }
  size_t residentBytes() const { return residentCount_ * kRegionSize; }

  // Whether the next `bytes` of regions can be taken without asking the system again.
  bool tryToPrepare(size_t bytes);

  // Gives up the addresses of the last chunks, while they are empty and have no memory.
  void shrink();

  // The lowest that has memory, or else the lowest, so that the heap settles towards its start.
  Word take();
  void add(Word region);

  // Returns the memory of one chunk's free regions to the system. Gives the chunk, if it was empty.
  Range releaseChunk();

  // The same for a region that is not free, and never will be.
  void releaseForGood(Word region);

 private:
  static constexpr size_t kRegionSize = RegionTables::kRegionSize;
  static constexpr uint64_t kWhole = ~uint64_t{0};
  static_assert(kHugePageSize == 64 * kRegionSize);

  struct Chunk {
    uint64_t resident;  // A bit for each free region that has memory.
    uint64_t released;  // And for each that has none.
    bool hasSmallPages;
    bool staysSmall;
  };

  Range rangeOf(size_t index) const {
    return {extent_.range().start + index * kHugePageSize, kHugePageSize};
  }
  size_t indexOf(Word region) const { return (region - extent_.range().start) / kHugePageSize; }
  void useSmallPages(size_t index, bool isSmall);

  Extent &extent_;
  Vector<Chunk> chunks_;
  size_t freeCount_ = 0;
  size_t residentCount_ = 0;
  size_t firstResident_ = 0;  // No earlier chunk has such a region.
  size_t firstReleased_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_FREE_REGIONS_H_
