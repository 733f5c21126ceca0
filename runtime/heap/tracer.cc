// Each entry of a table waits for one object at a time, and is woken by that alone. So a chain of
// ephemerons takes linear time, in whatever order it was made.

#include "runtime/heap/tracer.h"
#include "runtime/base/assertions.h"

namespace tenure {

void Tracer::begin(Range condemned, Range young, bool collectsOld) {
  TENURE_ASSERT(!isAwaiting_ && waiters_.empty() && newlyLive_.empty());
  condemned_ = condemned;
  young_ = young;
  collectsOld_ = collectsOld;
  tagging_ = tagging();
  work_ = 0;
}

bool Tracer::defer(Word value, Action *action, Word argument) {
  Object object = objectOf(value);
  if (!object || survivor(object)) return false;
  isAwaiting_ = true;
  Word &first = firstWaiters_[object.address()];
  waiters_.push({action, argument, first});
  first = waiters_.size();
  return true;
}

void Tracer::settle() {
  for (drain(); !newlyLive_.empty(); drain()) {
    const Word *first = firstWaiters_.find(newlyLive_.pop().address());
    for (size_t next = first ? *first : 0; next != 0;) {
      Waiter waiter = waiters_[next - 1];
      next = waiter.next;
      waiter.action(*this, waiter.argument);
    }
  }
}

void Tracer::forgetWaiters() {
  isAwaiting_ = false;
  firstWaiters_.release();
  waiters_.release();
  newlyLive_.release();
}

}  // namespace tenure
