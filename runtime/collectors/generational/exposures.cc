#include "runtime/collectors/generational/exposures.h"

#include "runtime/base/keep_errno.h"
#include "runtime/threads/locks.h"

namespace tenure {

void Exposures::add(Word address) {
  if (!isPrepared_.load(std::memory_order_acquire)) [[unlikely]] {
    KeepErrno keepErrno;
    MutexLock lock(pinMutex);
    if (!isPrepared_.load(std::memory_order_relaxed)) noted_.init(spaces_.all());
    isPrepared_.store(true, std::memory_order_release);
  }
  noted_.add(alignDown(address, kWordSize));
}

size_t Exposures::apply() {
  if (!isPrepared_.load(std::memory_order_relaxed)) return 0;
  size_t count = 0;
  bool retires = hasTrait(TENURE_TRAIT_RECOVERS);
  noted_.drain([&](Word *word) {
    Word address = addressOf(word);
    Object object =
        spaces_.isYoung(address) ? spaces_.findYoung(address) : spaces_.findOld(address);
    if (!object) return;
    count += !(object.header() & kFixed);
    object.header() |= kFixed;
    if (!retires) return;
    hasRetired_ = true;
    if (spaces_.regions.range().contains(object.headerAddress())) spaces_.regions.retire(object);
    if (spaces_.large.range().contains(object.headerAddress())) spaces_.large.retire(object);
  });
  return count;
}

// Memory that was handed out since the last collection has no dead object yet, and none was retired
// there before.
bool Exposures::isValid(Word address) const {
  if (spaces_.nursery.range().contains(address)) {
    return spaces_.nursery.findResident(address) || spaces_.nursery.isHandedOut(address);
  }
  if (spaces_.isYoung(address)) return true;
  Object object = spaces_.findOld(address);
  if (!object || (object.header() & kFixed)) return static_cast<bool>(object);
  return isPrepared_.load(std::memory_order_acquire) &&
         noted_.hasAnyIn(Range::between(object.address(), object.cell().end() + kWordSize));
}

}  // namespace tenure
