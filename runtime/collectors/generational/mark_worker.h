// One thread's part in marking the old generation. It moves nothing, and writes no object.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MARK_WORKER_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MARK_WORKER_H_

#include "runtime/collectors/generational/spaces.h"
#include "runtime/collectors/generational/work_list.h"

namespace tenure {

// For a thread that marks.
inline constexpr size_t kWorkerStackSize = 256 * kKiB;

// With kIsShared, other workers mark at the same time.
template <bool kIsShared>
class MarkWorker {
 public:
  constexpr explicit MarkWorker(Spaces &spaces) : spaces_(spaces) {}

  // Each pause starts with this, since the program may have changed what marking must look for.
  void prepare(bool isBesideProgram = false);

  // Beside the program, it puts off the large objects that it marks until this is called.
  void notePause();
  size_t awaitingPause() const { return awaitingPause_.size(); }

  // Once its work list is empty.
  void forgetTornValues() { mayBeTorn_ = false; }

  // With kIsShared, this ends its life. No other worker may be running.
  void finish();

  // Marks an old object, which `scan` will come to.
  void mark(Object object);

  // Has `scan` come to what a slot points to. One that points to a young object becomes dirty.
  void visit(Word *slot, SlotKind kind);

  // Takes at least one step, if there is work. Returns how many of the steps are left, or how many
  // more it took as a negative number. Each object that it scans goes into `scanned`, if given.
  int64_t scan(int64_t steps, Vector<Object> *scanned = nullptr);

  // What it has yet to scan. Another worker can take any of these over.
  WorkStack<Word> &items() { return unscanned_.items(); }
  bool isDry() const { return unscanned_.empty(); }

  // The size of all that it has scanned, and the work that this took.
  size_t markedBytes = 0;
  size_t stepsTaken = 0;

  // The slots of old objects that it has seen to point into evacuating regions.
  WorkStack<Word> slotsToUpdate;

 private:
  // What marking reads for every object. The main loop has a copy, which can stay in registers.
  struct Context {
    TenureTagging tagging;
    Range exactRegions;  // Where a reference is known to point to the start of an object.
    RegionTables tables;
    bool isCareful;  // Whether a region may be young or evacuating, or become young meanwhile.
    bool isStackDeep;
    bool mayBeTorn;
  };

  template <typename Stack>
  void visit(const Context &context, Stack &stack, Word *slot, SlotKind kind);
  void visitUnusual(Word *slot, Word value, SlotKind kind);
  void recordSlot(Word *slot, Object target);
  static bool isTorn(const Context &context, Object object);
  bool tryToMark(const RegionTables &tables, Object object);
  void count(const RegionTables &tables, Word address, size_t size);
  int64_t scanUnusual(Object object);
  int64_t scanElements(Object object, uint64_t first, int spanBits);
  int64_t scanPiece(Word piece);
  void flushMarks();

  Spaces &spaces_;
  Context context_ = {};
  WorkList<Word> unscanned_;     // Objects, and pieces of long arrays.
  size_t scatteredBatches_ = 0;  // For so many more, it takes no object to be near the last.
  bool isBesideProgram_ = false;
  bool mayBeTorn_ = false;  // Whether it has run beside the program in this marking.
  WorkStack<Word> awaitingPause_;

  // Only with kIsShared. Neighbours are often marked in a row, so it gathers the marks of one
  // group.
  Word markedGroup_ = 0, markedBits_ = 0;
  Vector<uint32_t> regionBytes_;  // Its part of each region's markedBytes.
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MARK_WORKER_H_
