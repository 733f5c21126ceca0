// The address space of a heap and its side tables, committed as the heap grows.
//
// Until then it counts towards no limit of the system's, and neither mlockall nor a core dump
// touches it. So a table has an entry only for an address that is committed.

#ifndef TENURE_RUNTIME_HEAP_RESERVATION_H_
#define TENURE_RUNTIME_HEAP_RESERVATION_H_

#include <atomic>

#include "runtime/platform/memory.h"
#include "runtime/platform/publication.h"

namespace tenure {

class Reservation;

// A part of the heap that grows from its start.
class Extent {
 public:
  const Range &range() const { return range_; }
  Reservation &reservation() const { return *reservation_; }

  // Any thread may call these two. The side tables are there for all that they cover.
  Range committed() const { return {range_.start, Publication::load(committed_)}; }
  bool isCommitted(Word address) const { return committed().contains(address); }

  // Commits at least that far, with the entry of `end` in each table. The first returns false if
  // the system refuses, and the second ends the program.
  bool tryToCommit(Word end);
  void commit(Word end);

  // Gives up the memory from `end` on, which is a multiple of a huge page. The world is stopped.
  void shrink(Word end);

 private:
  friend class Reservation;

  Reservation *reservation_ = nullptr;
  Range range_;
  std::atomic<size_t> committed_ = 0;
};

class Reservation {
 public:
  // Returns false if the system refuses. Every size is a multiple of a huge page.
  bool tryToReserve(size_t heapSize, bool usesHugePages = false);

  bool usesHugePages() const { return usesHugePages_; }

  // Gives `extent` the next `size` bytes of the heap.
  void place(Extent &extent, size_t size);

  // Each gives zeroed room for an entry for every `grain` bytes of `covered`, which is one or more
  // whole extents. A table is indexed by address, and a list is filled from its start.
  void *addTable(Range covered, size_t grain, size_t entrySize);
  void *addList(Range covered, size_t grain, size_t entrySize);

  // Whether `address` is committed, in any extent. Any thread may call it.
  bool isCommitted(Word address) const;

 private:
  friend class Extent;

  struct Table {
    Word start;
    Range covered;
    size_t grain;
    size_t entrySize;
    bool isList;
  };

  void *add(Table table);
  bool commitEntries(const Table &table, Range part) const;
  bool commit(Range part) const;

  bool usesHugePages_ = false;
  AddressSpace space_;
  Range unplaced_;
  Range tableRoom_;
  Extent *extents_[3] = {};
  size_t extentCount_ = 0;
  Table tables_[28] = {};
  size_t tableCount_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_HEAP_RESERVATION_H_
