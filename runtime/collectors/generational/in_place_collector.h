// A minor collection that moves nothing. Survivors in young lines become old where they lie, and
// those in the nursery stay there as residents.
//
// Since no slot is written, it does not matter whether one is exact, interior or ambiguous.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_IN_PLACE_COLLECTOR_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_IN_PLACE_COLLECTOR_H_

#include "runtime/collectors/generational/spaces.h"
#include "runtime/heap/tracer.h"
#include "runtime/roots/root_set.h"

namespace tenure {

class InPlaceCollector final : public Tracer {
 public:
  struct Result {
    size_t promotedBytes;
    size_t retainedBytes;  // With the rest of their lines.
    size_t survivors;
    size_t pinnedObjects;  // Those that a copying collection could not have moved.
    size_t ambiguousWords;
  };

  constexpr explicit InPlaceCollector(Spaces &spaces) : spaces_(spaces) {}

  // `roots` are those that point into Spaces::mayBeYoung.
  Result collect(const RootSet &roots);

 private:
  bool mark(Object object);
  void visit(Word *slot, SlotKind kind);
  void drain() override;
  Object find(Word address) override;
  Object survivor(Object object) override;
  Object keepObject(Object object, Cause cause) override;

  Spaces &spaces_;
  Result result_ = {};
  bool isAllAmbiguous_ = false;
  Vector<Object> unscanned_;
  Vector<Object> residents_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_IN_PLACE_COLLECTOR_H_
