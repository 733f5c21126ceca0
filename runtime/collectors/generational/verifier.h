// TENURE_VERIFY: checks what the write barrier and the marking rely on, with the world stopped.
// Each check ends the program if it fails.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_VERIFIER_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_VERIFIER_H_

#include "runtime/collectors/generational/spaces.h"
#include "runtime/heap/tracer.h"
#include "runtime/roots/root_set.h"

namespace tenure {

// It passes over an ambiguous word that breaks a rule, since that may be a number.
class Verifier final : public Tracer {
 public:
  constexpr explicit Verifier(Spaces &spaces) : spaces_(spaces) {}

  void init() { isReached_.cover(spaces_.reservation, spaces_.old()); }

  // Before a minor collection: each old slot that points to a young object is remembered.
  void checkRemembered() const;

  // And the frames and stacks that `young` has passed over refer to no young object.
  void checkYoungRoots(const FrozenRoots &frozen, const RootSet &young);

  // Once marking is complete: a trace of its own from `roots` reaches only marked objects.
  void checkMarks(const RootSet &roots);

 private:
  Word exactAddressIn(Word value, SlotKind kind) const;
  void reach(Object object);
  void scan(Object holder);
  void drain() override;
  Object find(Word address) override;
  Object survivor(Object object) override;
  Object keepObject(Object object, Cause cause) override;

  Spaces &spaces_;
  RootSet allRoots_;
  Bitmap isReached_;
  Vector<Object> reached_;
  size_t scanned_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_VERIFIER_H_
