// The pairs of tenure_add_roots. One may be there several times, and they go in any order.

#ifndef TENURE_RUNTIME_REFERENCES_ROOT_CALLBACKS_H_
#define TENURE_RUNTIME_REFERENCES_ROOT_CALLBACKS_H_

#include "runtime/base/address_map.h"
#include "runtime/base/vector.h"
#include "runtime/tenure.h"

namespace tenure {

class RootCallbacks {
 public:
  struct Callback {
    TenureTraceFunction *trace;
    void *holder;

    bool operator==(const Callback &) const = default;
  };

  bool empty() const { return entries_.size() == removed_; }
  void add(Callback callback) { entries_.push({callback}); }

  // Returns false if it is not there.
  bool remove(Callback callback);

  template <typename Visit>
  void forEach(Visit &&visit) const {
    for (const Entry &entry : entries_) {
      if (!entry.isRemoved) visit(entry.callback);
    }
  }

 private:
  struct Entry {
    Callback callback;
    Word earlier = 0;  // With the same key: an index plus one, or zero.
    bool isRemoved = false;
  };

  void dropRemoved();

  Vector<Entry> entries_;
  AddressMap lastByKey_;  // As for `earlier`.
  size_t indexed_ = 0;    // The later entries are not in that.
  size_t removed_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_REFERENCES_ROOT_CALLBACKS_H_
