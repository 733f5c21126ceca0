// Collects the old generation: marks it, moves objects out of sparse regions, and sweeps.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MAJOR_COLLECTOR_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MAJOR_COLLECTOR_H_

#include "runtime/collectors/generational/spaces.h"
#include "runtime/collectors/generational/work_list.h"
#include "runtime/heap/tracer.h"
#include "runtime/roots/root_set.h"

namespace tenure {

class MajorCollector final : public Tracer {
 public:
  struct Result {
    size_t liveBytes;
    size_t movedBytes;
  };

  constexpr explicit MajorCollector(Spaces &spaces) : spaces_(spaces) {}

  // It follows a minor collection directly, so the only young objects are the nursery's residents,
  // which are all live. `roots` are those that point into the old generation. `occupancy` and
  // `headroom` are RegionSpace::beginMarking's.
  Result collect(const RootSet &roots, double occupancy, size_t headroom);

 private:
  // The elements of a long array that are still to be scanned.
  struct Slice {
    const TenureLayout *layout;
    Word first;
    uint64_t count;
  };

  // What marking reads for every object. The main loop has a copy, which can stay in registers.
  struct Context {
    TenureTagging tagging;
    Range regions;
    RegionTables tables;
  };

  void visit(const Context &context, Word *slot, SlotKind kind);
  void holdAmbiguousTargets();
  void visitUnusual(Word *slot, SlotKind kind);
  Object mark(Object object, bool mayMove);
  Object evacuate(Object object);
  void scan(const Context &context, Object object);
  void scanUnusual(Object object);
  void scan(Slice slice);
  void drain() override;
  Object find(Word address) override;
  Object survivor(Object object) override;
  Object keepObject(Object object, Cause cause) override;

  Spaces &spaces_;
  Context context_ = {};
  size_t moved_ = 0;
  WorkList<Object> unscanned_;
  Vector<Slice> slices_;
  Vector<Object> held_;  // Flagged as pinned, though they may be dead.
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MAJOR_COLLECTOR_H_
