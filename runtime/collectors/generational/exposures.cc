#include "runtime/collectors/generational/exposures.h"

namespace tenure {

void Exposures::add(Word address) {
  if (spaces_.isCommitted(address) || spaces_.isCommitted(address - kWordSize))
    noted_.add(alignDown(address, kWordSize));
}

size_t Exposures::apply() {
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
    if (spaces_.youngLines.contains(object.headerAddress())) spaces_.youngLines.keepLinesOf(object);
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
  return noted_.hasAnyIn(Range::between(object.address(), object.cell().end() + kWordSize));
}

}  // namespace tenure
