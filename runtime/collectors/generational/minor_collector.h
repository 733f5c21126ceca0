// Empties the nursery: moves what the roots and the remembered slots reach to the old generation.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MINOR_COLLECTOR_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MINOR_COLLECTOR_H_

#include "runtime/collectors/generational/spaces.h"
#include "runtime/collectors/generational/work_list.h"
#include "runtime/heap/tracer.h"
#include "runtime/roots/root_set.h"

namespace tenure {

class MinorCollector final : public Tracer {
 public:
  constexpr explicit MinorCollector(Spaces &spaces) : spaces_(spaces) {}

  // `roots` are those that point into the nursery. Returns the bytes moved.
  size_t collect(const RootSet &roots);

  // How many objects that was.
  size_t survivors() const { return survivors_; }

 private:
  // A slot that points into the nursery, and its value.
  struct Edge {
    Word slot;
    Word value;
  };

  void visitRemembered();
  void pin(Object object);
  void schedule(Word *slot, SlotKind kind);
  void scheduleSlotsOf(Object object);
  void visit(Word *slot, SlotKind kind);
  Object evacuate(Object object);
  void drain() override;
  Object find(Word address) override;
  Object survivor(Object object) override;
  Object keepObject(Object object, Cause cause) override;

  Spaces &spaces_;
  size_t moved_ = 0;
  size_t survivors_ = 0;
  WorkList<Edge> edges_;
  Vector<Object> pinned_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_MINOR_COLLECTOR_H_
