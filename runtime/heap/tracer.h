// A trace of the heap, as the tables of weak references, handles and the like take part in it.

#ifndef TENURE_RUNTIME_HEAP_TRACER_H_
#define TENURE_RUNTIME_HEAP_TRACER_H_

#include "runtime/base/address_map.h"
#include "runtime/base/vector.h"
#include "runtime/object/object.h"
#include "runtime/roots/images.h"

namespace tenure {

// Whether a slot's value names an object that the last marking did not find.
using IsDead = bool(Word value);

// A collector derives from this, traces from its roots, and then calls finishTrace, of
// references/tables.h. Unless it is a result, a value is from before the trace: what a heap slot
// could have held then.
class Tracer {
 public:
  // Why an object is kept, for a snapshot.
  struct Cause {
    const char *root;  // Or else:
    Word holder;
  };

  using Action = void(Tracer &tracer, Word argument);

  // Whether the tables' old entries take part. Those name only objects that are not young.
  bool collectsOld() const { return collectsOld_; }

  // Whether the next trace may move or free the object of this result, even if it spares the old.
  bool isYoung(Word result) const { return young_.contains(untagged(tagging_, result)); }

  // So far. All that this trace cannot free is live.
  bool isLive(Word value) {
    Object object = objectOf(value);
    return !object || survivor(object);
  }

  // Gives the value as it is now if it is live, and otherwise null.
  Word follow(Word value) {
    Object object = objectOf(value);
    if (!object) return value;
    Object now = survivor(object);
    return now ? relocated(value, object, now) : 0;
  }

  // Makes the value live, and gives it as it is now.
  Word keep(Word value, Cause cause) {
    Object object = objectOf(value);
    return object ? relocated(value, object, keepObject(object, cause)) : value;
  }

  // Returns false if `value` is live. Otherwise the action runs if and when it becomes so.
  bool defer(Word value, Action *action, Word argument);

  // Traces from all that has been kept.
  virtual void drain() = 0;

  // A trace that runs in slices may stop short in `drain`, and this then returns false. Otherwise
  // it gives up its budget, and every later `drain` runs to its end.
  virtual bool tryToSeal() { return true; }

  // Whether it has taken the old handles through traceSomeHandles.
  virtual bool isInSteps() const { return false; }

  // Null unless the tables may be left for a purge, as in references/purge.h.
  virtual IsDead *testForPurge() const { return nullptr; }

  // The same as `drain`, and it runs the deferred actions that this wakes, until nothing is left to
  // do.
  void settle();

  // Drops the actions that have not run. Each trace ends with this.
  void forgetWaiters();

  // Counts what this trace would have cost even if nothing had been alive.
  void addWork(size_t amount) { work_ += amount; }
  size_t work() const { return work_; }

 protected:
  // The trace can free only objects in `condemned`.
  void begin(Range condemned, Range young, bool collectsOld);

  // Must see each object as it becomes live, by its address from before.
  void noteLive(Object object) {
    if (isAwaiting_) [[unlikely]] {
      newlyLive_.push(object);
    }
  }

  // The same, for a loop that keeps this in a register. It is null while nothing waits.
  Vector<Object> *newlyLive() { return isAwaiting_ ? &newlyLive_ : nullptr; }

  Range condemned_;
  TenureTagging tagging_ = {};

 private:
  struct Waiter {
    Action *action;
    Word argument;
    size_t next;  // For the same object: an index plus one, or zero.
  };

  // The object from before the trace that `address` points into or one past, if any.
  virtual Object find(Word address) = 0;

  // Where it is now, if it is live.
  virtual Object survivor(Object object) = 0;

  virtual Object keepObject(Object object, Cause cause) = 0;

  Object objectOf(Word value) {
    Word address = untagged(tagging_, value);
    if (!condemned_.contains(address)) return {};
    // With that trait, what looks like an immediate may be a pointer to an odd byte.
    return !isImmediate(tagging_, value) || hasTrait(TENURE_TRAIT_INTERIOR) ? find(address)
                                                                            : Object();
  }

  Range young_;
  bool collectsOld_ = false;
  bool isAwaiting_ = false;
  size_t work_ = 0;
  AddressMap firstWaiters_;  // By object, as for `next`.
  Vector<Waiter> waiters_;
  Vector<Object> newlyLive_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_HEAP_TRACER_H_
