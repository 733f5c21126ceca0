// Where old objects too big for a region live. Each has its own pages, and never moves.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_LARGE_SPACE_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_LARGE_SPACE_H_

#include "runtime/base/assertions.h"
#include "runtime/base/vector.h"
#include "runtime/object/object.h"

namespace tenure {

class LargeSpace {
 public:
  // The unit of this space. The system's pages may be larger, and go back only when wholly free.
  static constexpr size_t kPageSize = 4 * kKiB;

  void init(Range range);

  const Range &range() const { return range_; }
  size_t footprint() const { return footprint_; }
  size_t residentFreeBytes() const { return dirtyBytes_; }

  // Gives zeroed memory for an object of `layout`, which the caller puts there at once; or 0.
  Word allocate(size_t size, const TenureLayout &layout);

  // The object that `address` points into or one past, if any.
  Object find(Word address) const;

  template <typename Visit>
  void forEachObject(Visit &&visit) const {
    for (const Allocation &each : allocations_) {
      if (firstPageOf(each.object).object) visit(each.object);
    }
  }

  bool isMarked(Object object) const { return firstPageOf(object).marked; }

  // Returns whether the object was unmarked.
  bool mark(Object object) {
    TENURE_ASSERT(firstPageOf(object).object == object);
    return !std::exchange(firstPageOf(object).marked, true);
  }

  // No other object ever gets its addresses. Its memory still goes back when it dies.
  void retire(Object object) { firstPageOf(object).isRetired = true; }

  // Frees the pages of unmarked objects. They stay resident, since clearing a page takes less time
  // than getting a new one.
  void sweep();

  // Returns free pages to the system, all but the lowest `size` bytes of them.
  void trim(size_t size);

 private:
  struct Page {
    Object object;   // The one that lies on this page, if any.
    bool marked;     // On the page of the object's header.
    bool isRetired;  // On that page too.
    bool isDirty;    // Whether it is free and still holds an object's bytes.
  };

  Page &pageOf(Word address) const { return pages_[(address - range_.start) / kPageSize]; }
  Page &firstPageOf(Object object) const { return pageOf(object.headerAddress()); }
  void assign(Range pages, Object object);
  template <typename Visit>
  void forEachDirtyRun(Range pages, Visit &&visit);

  struct Allocation {
    Range pages;
    Object object;
  };

  Range range_;
  size_t footprint_ = 0;
  size_t dirtyBytes_ = 0;
  Word dirtyEnd_ = 0;  // No later page is dirty.
  Page *pages_ = nullptr;
  Vector<Allocation> allocations_;
  Vector<Range> gaps_;            // By address.
  size_t firstGapFor_[128] = {};  // For each size class. The gaps before it are too short.
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_LARGE_SPACE_H_
