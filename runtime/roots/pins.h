// Why an object is pinned: every cause, and where it is handled.
//
// An object is pinned for one collection if a root whose `pins` is set points into it. It then
// stays alive and in place. Every such root is made by RootSet::add, in root_set.cc:
//
// 1. tenure_pin, until the matching tenure_unpin. pins.cc counts these by address, and
//    RootSet::addPins reads the counts.
//
// 2. A word in a pin area of a managed frame. RootSet::addFrame reads those at a constant frame
//    offset (TENURE_AREA_PINS), and RootSet::addDynamicAreas the others. These passes make them:
//
//      tenure-lower-pins          TENURE_PIN, gc.pin and tenure.pin, until the scope or frame ends.
//      tenure-legalize-calls      A reference that is passed to native code, for the call.
//      tenure-pin-untyped-slots   A stack slot whose type hides its references, like [16 x i8].
//      tenure-lower-gcroot        An llvm.gcroot slot with raw pointers, or with no references.
//
// 3. Any other root whose value looks like an immediate, and yet points into an object. With the
//    usual tagging that is an odd value, which may be a tagged integer or a pointer to an odd byte.
//    The collector must not change the first, and must not lose the second.
//
// 4. Every root, in a program that holds references as integers (TENURE_TRAIT_WORDS). There a value
//    of a reference's type may be a union that holds a number. tenure-pin-words adds the integers.
//
// 5. Every root of a suspended stack that is not a thread's own (suspended_stacks.h), and each word
//    of an exception or of a coroutine's frame that has no layout (lent_roots.h).
//
// A collector applies all pins before it moves anything:
//
//   tenure           MinorCollector::pin leaves a young object in the nursery, as a resident. If
//                    there are many, InPlaceCollector takes over and moves nothing.
//                    Compactor::pin leaves an old one where it lies.
//   tenure-checked   CheckedHeap::moveRoots.
//   tenure-roots     The user's collector, which gets TenureRoot::pins.
//   tenure-boehm     Nothing moves there. boehm/roots.cc only keeps the objects of cause 1 alive.
//
// Some objects stay in place with no pin, and unlike pinned ones are not kept alive by that: those
// from tenure_new_fixed or whose address has left as a number (kFixed, in the header), and old ones
// in the large space of `tenure`. An ambiguous slot of a live object keeps its target alive and in
// place. Static objects and blocks are outside the heap.

#ifndef TENURE_RUNTIME_ROOTS_PINS_H_
#define TENURE_RUNTIME_ROOTS_PINS_H_

#include "runtime/base/address_map.h"
#include "runtime/threads/locks.h"

namespace tenure {

// The pins that tenure_pin holds, by address. Those of old objects are kept apart, so that a minor
// collection need not read them.
class PinCounts {
 public:
  bool contains(Word address) const { return young_.find(address) || old_.find(address); }
  void add(Word address) { ++mapFor(address)[address]; }

  // Returns false if there was no such pin.
  bool remove(Word address);

  template <typename Visit>
  void forEach(Visit visit, bool onlyYoung = false) const {
    young_.forEach([&](Word address, Word /*count*/) { visit(address); });
    if (!onlyYoung) old_.forEach([&](Word address, Word /*count*/) { visit(address); });
  }

  // After a minor collection. A pin counts as young until this says otherwise.
  template <typename IsYoung>
  void age(IsYoung isYoung) {
    if (young_.size() == 0) return;
    AddressMap left;
    left.reserve(young_.size());
    old_.reserve(old_.size() + young_.size());
    young_.forEach(
        [&](Word address, Word count) { (isYoung(address) ? left : old_)[address] = count; });
    young_.release();
    young_ = left;
  }

 private:
  AddressMap &mapFor(Word address) { return old_.find(address) ? old_ : young_; }

  AddressMap young_, old_;
};

// It needs `pinMutex`.
PinCounts &pinCounts();

// For tenure_recover, when no live object has exposed `number`. It ends the program, unless that
// may be an immediate or tenure_pin holds it.
void checkUnexposed(Word number, const char *location);

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_PINS_H_
