// The memory of the `tenure-checked` collector.
//
// Addresses are used once: each collection continues where the last one stopped, and what it leaves
// behind faults. Only after the whole reservation, which is at least sixteen heaps long, do they
// come round again.
//
// The reservation has a second half, the mirror, which always faults. A heap slot holds its
// reference's address in the mirror, so code that skips the load barrier cannot use what it reads.

#ifndef TENURE_RUNTIME_COLLECTORS_CHECKED_SPACE_H_
#define TENURE_RUNTIME_COLLECTORS_CHECKED_SPACE_H_

#include <atomic>
#include <span>

#include "runtime/base/vector.h"
#include "runtime/heap/settings.h"
#include "runtime/object/object.h"
#include "runtime/platform/publication.h"

namespace tenure {

class CheckedSpace {
 public:
  void init(Settings &settings);

  const Range &range() const { return range_; }
  Range mirror() const { return {range_.end(), range_.size}; }

  // The size of all objects.
  size_t used() const { return used_; }

  // Gives zeroed memory. The caller makes an object there, and adds it.
  Word take(size_t size);
  void add(Object object);

  // The object that `address` points into or one past, if any. It needs no lock. During a
  // collection it finds the objects from before.
  Object find(Word address) const;

  // An object past whose end the program has written, if any.
  Object findOverrun() const;

  // Visits the objects that `find` knows.
  template <typename Visit>
  void forEachObject(Visit &&visit) const {
    std::ranges::for_each(current_.all(), visit);
    std::ranges::for_each(residents_, visit);
  }

  // Objects added between these two are the survivors, along with `pinned`, which ends up empty.
  void beginCollection();
  void endCollection(Vector<Object> &pinned);
  std::span<const Object> survivors() const { return next_.all(); }

 private:
  // Objects in order of address. It never moves, so that threads can read it while one appends.
  struct Table {
    Object *objects = nullptr;
    std::atomic<size_t> size;

    std::span<const Object> all() const { return {objects, Publication::load(size)}; }
  };

  void discardUnpinned(Range range);

  Range range_;
  size_t limit_ = 0;
  size_t used_ = 0;
  Word start_ = 0;  // Objects other than residents lie in [start_, cursor_).
  Word cursor_ = 0;
  Word accessible_ = 0;
  Range condemned_;
  bool collecting_ = false;
  Table current_;
  Table next_;
  Vector<Object> residents_;  // Pinned by the last collection, in order of address.
  Vector<Range> residentPages_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_CHECKED_SPACE_H_
