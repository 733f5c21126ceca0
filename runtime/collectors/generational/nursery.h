// The young generation: one address range, handed to threads in order, a buffer at a time.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_NURSERY_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_NURSERY_H_

#include <atomic>

#include "runtime/base/vector.h"
#include "runtime/heap/bitmap.h"
#include "runtime/object/object.h"

namespace tenure {

// A collection moves every survivor out, except pinned ones. Those stay young, as residents, and
// later buffers go around them.
class Nursery {
 public:
  void init(Reservation &reservation, size_t size);

  const Extent &extent() const { return extent_; }
  const Range &range() const { return extent_.range(); }

  // The bytes handed out since the last collection.
  size_t used() const { return used_; }

  // The size of all residents.
  size_t residentFootprint() const { return residentFootprint_; }
  const Vector<Object> &residents() const { return residents_; }

  // Gives at least `least` and at most `most` bytes, which the caller must zero; or nothing, at the
  // end of the range.
  Range take(size_t least, size_t most);

  // Whether taking `size` bytes would pass over the room before a resident.
  bool wouldSkip(size_t size) const {
    return nextResident_ != residents_.size() &&
           residents_[nextResident_].cell().start - cursor_ < size;
  }

  // Any thread may call these two.
  Object findResident(Word address) const;
  bool isHandedOut(Word address) const {
    return address <= handedOut_.load(std::memory_order_relaxed);
  }

  // The object that `address` points into or one past, if any. Allocation records nothing, so this
  // walks the one buffer that holds the address, each part at most once in a collection.
  Object find(Word address);

  // Starts afresh around `pinned`, and leaves that empty.
  void reset(Vector<Object> &pinned);

  // Returns to the system what lies past the first `size` bytes, and is not in use.
  void trim(size_t size);

 private:
  struct Buffer {
    Range range;
    Word walked;  // `headers_` is valid up to here.
  };

  void walk(Buffer &buffer, Word until);

  Extent extent_;
  Word cursor_ = 0;
  std::atomic<Word> handedOut_ = 0;  // The end of the last buffer.
  Word touched_ = 0;                 // The end of the memory that has been in use.
  size_t used_ = 0;
  Vector<Buffer> buffers_;    // By address.
  Vector<Object> residents_;  // By address.
  size_t nextResident_ = 0;   // The first one after `cursor_`.
  size_t residentFootprint_ = 0;
  Bitmap headers_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_NURSERY_H_
