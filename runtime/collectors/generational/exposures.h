// The objects whose addresses have left as numbers. Such an object never moves again, though it may
// die. If the program turns numbers back into references, its addresses are not used again either,
// so a number never comes to mean another object.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_EXPOSURES_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_EXPOSURES_H_

#include "runtime/collectors/generational/spaces.h"

namespace tenure {

class Exposures {
 public:
  constexpr explicit Exposures(Spaces &spaces) : spaces_(spaces) {}

  void init() { noted_.init(spaces_.reservation, spaces_.all()); }

  // Any thread may call this, with an address in the heap. Only a collection can find a young
  // object from its inside, so it just notes the address.
  void add(Word address);

  // Each collection starts with this. It makes the objects fixed, and returns how many were not.
  size_t apply();

  // Whether some addresses are retired. The nursery must then not be used again.
  bool hasRetired() const { return hasRetired_; }

  // Whether `address`, in the heap, can be that of a live object which was exposed.
  bool isValid(Word address) const;

 private:
  Spaces &spaces_;
  RememberedSet noted_;
  bool hasRetired_ = false;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_EXPOSURES_H_
