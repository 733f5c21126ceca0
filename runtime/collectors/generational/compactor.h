// Moves the objects out of the evacuating regions, once marking has ended.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_COMPACTOR_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_COMPACTOR_H_

#include "runtime/collectors/generational/spaces.h"
#include "runtime/collectors/generational/work_list.h"
#include "runtime/heap/tracer.h"
#include "runtime/roots/root_set.h"

namespace tenure {

// It is a Tracer so that the tables follow their objects. To it, every object is live.
class Compactor final : public Tracer {
 public:
  constexpr explicit Compactor(Spaces &spaces) : spaces_(spaces) {}

  // `roots` are those that point into the old generation. `slots` has every slot of another old
  // object that points into those regions. Without it, this reads all objects. Returns the bytes
  // moved.
  size_t compact(const RootSet &roots, const WorkStack<Word> *slots);

 private:
  bool isEvacuating(Word inside) const;
  void pin(Word address);
  void pinAmbiguousTargets();
  template <typename Visit>
  void forEachEvacuee(Visit &&visit) const;
  size_t move();
  void update(Word *slot, SlotKind kind) const;
  void updateSlotsOf(Object object) const;
  void drain() override {}
  Object find(Word address) override;
  Object survivor(Object object) override;
  Object keepObject(Object object, Cause cause) override;

  Spaces &spaces_;
  Vector<Object> pinned_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_COMPACTOR_H_
