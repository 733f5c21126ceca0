#include "runtime/references/root_callbacks.h"

#include <algorithm>

namespace tenure {
namespace {

Word keyOf(RootCallbacks::Callback callback) {
  return (scramble(addressOf(callback.holder)) ^ reinterpret_cast<Word>(callback.trace)) | 1;
}

}  // namespace

bool RootCallbacks::remove(Callback callback) {
  // An interpreter's frames go in the reverse of their order, and need no index.
  if (entries_.size() > indexed_ && entries_.back().callback == callback) {
    entries_.pop();
    return true;
  }
  for (; indexed_ < entries_.size(); ++indexed_) {
    Entry &entry = entries_[indexed_];
    entry.earlier = std::exchange(lastByKey_[keyOf(entry.callback)], indexed_ + 1);
  }
  Word *link = lastByKey_.find(keyOf(callback));
  while (link && *link != 0 && entries_[*link - 1].callback != callback)
    link = &entries_[*link - 1].earlier;
  if (!link || *link == 0) return false;
  Entry &entry = entries_[*link - 1];
  entry.isRemoved = true;
  *link = entry.earlier;
  if (2 * ++removed_ > entries_.size()) dropRemoved();
  return true;
}

void RootCallbacks::dropRemoved() {
  entries_.truncate(std::ranges::remove(entries_, true, &Entry::isRemoved).begin());
  lastByKey_.release();
  indexed_ = removed_ = 0;
}

}  // namespace tenure
