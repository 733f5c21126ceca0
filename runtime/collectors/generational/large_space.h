// Where old objects too big for a region live. Each has its own run of units, and never moves.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_LARGE_SPACE_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_LARGE_SPACE_H_

#include <atomic>

#include "runtime/collectors/generational/size_classes.h"
#include "runtime/heap/side_table.h"
#include "runtime/object/object.h"

namespace tenure {

// Free runs are joined to their neighbours, and kept in a list for their size. A run has the
// numbers of the marking that found it and of the sweep before its birth, so no pause reads them
// all.
class LargeSpace {
 public:
  static constexpr size_t kUnit = kKiB;
  static constexpr size_t kMaxSize = (size_t{1} << 32) * kUnit - 2 * kMiB;

  void init(Reservation &reservation, size_t size);

  const Extent &extent() const { return extent_; }
  const Range &range() const { return extent_.range(); }
  size_t footprint() const { return footprint_; }
  size_t allocatedBytes() const { return allocatedBytes_; }
  size_t residentFreeBytes() const { return dirtyBytes_; }

  // Gives zeroed memory for an object of `layout`, which the caller puts there at once; or 0.
  Word allocate(size_t size, const TenureLayout &layout);

  // Whether the system has room for that many bytes of objects, wherever they fit.
  bool tryToPrepare(size_t bytes) { return extent_.tryToCommit(top_ + bytes + bytes / 4 + kUnit); }

  // The object that `address` points into or one past, if any.
  Object find(Word address) const;

  // Visits each object that the last marking found, or that came since.
  template <typename Visit>
  void forEachObject(Visit &&visit) const {
    for (Word start = range().start; start != top_; start += sizeOf(start)) {
      if (Object object = objectAt(start)) visit(object);
    }
  }

  // No other object ever gets its addresses. Its memory still goes back when it dies.
  void retire(Object object) { runAround(object.headerAddress()).isRetired = true; }

  // No object is marked after this.
  void clearMarks() { ++marking_; }

  bool isInRun(Word address) const { return extent_.isCommitted(address) && !isFree(address); }

  // Whether the object that has this address in its cell is marked.
  bool isMarked(Word inside) const {
    return std::atomic_ref(runAround(inside).stamp).load(std::memory_order_relaxed) == marking_;
  }

  // Returns whether the object was unmarked. Several threads may mark at once.
  bool mark(Object object) const {
    Word header = object.headerAddress();
    return !isMarked(header) &&
           std::atomic_ref(runAround(header).stamp).exchange(marking_, std::memory_order_relaxed) !=
               marking_;
  }

  // Drops the objects that are not marked, and leaves them to be swept.
  void endMarking();

  // Frees dead runs. They stay resident, since clearing memory takes less time than getting more.
  bool isSwept() const { return unswept_.size == 0; }
  void sweep(size_t runs);

  // Returns some free memory to the system, unless a short search finds none.
  void releaseSome();

  // Returns the addresses of a free run at the end.
  void shrink();

 private:
  using Index = uint32_t;  // Of a unit, plus kFirstIndex.
  static constexpr Index kClean = 0, kDirty = 1, kFirstIndex = 2;

  // It is in the entry of its first unit. The last unit of a free one has its length too.
  struct Run {
    uint32_t units;
    uint32_t stamp;
    union {
      uint32_t birth;
      Index next;  // In the list of a free one.
    };
    Index previous;
    uint16_t offset;  // Of its object. Zero if it has none.
    bool isRetired;
  };

  Index indexOf(Word address) const { return (address - range().start) / kUnit + kFirstIndex; }
  Word addressAt(Index index) const { return range().start + Word{index - kFirstIndex} * kUnit; }
  Run &runAround(Word inside) const { return runs_[addressAt(owners_[inside])]; }
  size_t sizeOf(Word start) const { return size_t{runs_[start].units} * kUnit; }
  bool isFree(Word address) const { return owners_[address] < kFirstIndex; }
  void setOwner(Range units, Index owner);

  Object objectAt(Word start) const;
  Range freeRunBefore(Word end) const;
  Range takeRun(size_t size);
  void link(Range run);
  void unlink(Range run);
  Word free(Range run);
  template <typename Visit>
  void forEachDirtyPart(Range units, Visit &&visit);

  Extent extent_;
  SideTable<Index, kUnit> owners_;  // Each unit's run, or whether a free one holds old bytes.
  SideTable<Run, kUnit> runs_;
  Index firstFree_[binOf(kMaxSize / kUnit) + 1] = {};
  Word top_ = 0;  // The end of the last run.
  size_t footprint_ = 0;
  size_t allocatedBytes_ = 0;
  size_t dirtyBytes_ = 0;
  uint32_t marking_ = 1;
  uint32_t lastEnded_ = 1;
  uint32_t sweeps_ = 0;
  Range unswept_;
  Word releaseCursor_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_LARGE_SPACE_H_
