#include "runtime/collectors/generational/verifier.h"

#include "runtime/base/fatal.h"
#include "runtime/references/tables.h"

namespace tenure {
namespace {

[[noreturn]] void reportSlot(const char *fault, Object holder, const Word *slot, Object target) {
  fatal(
      "TENURE_VERIFY: offset %zu of a %s refers to a %s, %s. A store there has missed its barrier, "
      "as when native code writes a reference, or one is copied as plain bytes; store it as a "
      "reference in managed code",
      addressOf(slot) - holder.address(), holder.layout().name, target.layout().name, fault);
}

}  // namespace

// Zero if the value may be a number.
Word Verifier::exactAddressIn(Word value, SlotKind kind) const {
  bool mayBeNumber = kind == SlotKind::kAmbiguous ||
                     (kind == SlotKind::kReference && isImmediate(tagging(), value));
  return mayBeNumber ? 0 : addressIn(tagging(), value, kind);
}

void Verifier::checkRemembered() const {
  spaces_.forEachOldObject([this](Object holder) {
    holder.forEachSlot([&](Word *slot, SlotKind kind) {
      Word address = exactAddressIn(*slot, kind);
      if (!spaces_.isYoung(address) || spaces_.remembered.hasAnyIn({addressOf(slot), kWordSize}))
        return;
      if (Object target = spaces_.findYoung(address))
        reportSlot("which is young, and the slot is not remembered", holder, slot, target);
    });
  });
}

void Verifier::checkYoungRoots(const FrozenRoots &frozen, const RootSet &young) {
  allRoots_.gather(frozen, spaces_.mayBeYoung());
  auto isYoung = [this](const TenureRoot &root) {
    return !root.pins && spaces_.isYoung(addressIn(tagging(), root));
  };
  if (std::ranges::count_if(allRoots_.roots(), isYoung) <=
      std::ranges::count_if(young.roots(), isYoung)) {
    return;
  }
  fatal(
      "TENURE_VERIFY: a frame that has not run since the last collection refers to a young object; "
      "write to a local only through its own address");
}

void Verifier::reach(Object object) {
  if (isReached_.test(object.headerAddress())) return;
  isReached_.set(object.headerAddress());
  reached_.push(object);
  noteLive(object);
}

void Verifier::scan(Object holder) {
  holder.forEachSlot([&](Word *slot, SlotKind kind) {
    Word address = addressIn(tagging_, *slot, kind);
    Object target = spaces_.old().contains(address) ? find(address) : Object();
    if (!target) return;
    if (spaces_.isMarked(target)) {
      bool isNumber = exactAddressIn(*slot, kind) == 0 && kind != SlotKind::kAmbiguous;
      if (!isNumber || hasTrait(TENURE_TRAIT_INTERIOR)) reach(target);
    } else if (exactAddressIn(*slot, kind) != 0) {
      reportSlot("which marking has not found", holder, slot, target);
    }
  });
}

void Verifier::drain() {
  while (scanned_ != reached_.size()) scan(reached_[scanned_++]);
}

Object Verifier::find(Word address) { return spaces_.findOld(address); }

Object Verifier::survivor(Object object) {
  return isReached_.test(object.headerAddress()) ? object : Object();
}

Object Verifier::keepObject(Object object, Cause cause) {
  if (!spaces_.isMarked(object)) {
    fatal("TENURE_VERIFY: %s refers to a %s, which marking has not found",
          cause.root ? cause.root : "an ephemeron or a trace function", object.layout().name);
  }
  reach(object);
  return object;
}

void Verifier::checkMarks(const RootSet &roots) {
  begin(spaces_.old(), spaces_.nursery.range(), true);
  for (const TenureRoot &root : roots.roots()) {
    if (Object object = find(addressIn(tagging_, root))) keepObject(object, {"a root"});
  }
  for (Object resident : spaces_.nursery.residents()) scan(resident);
  traceTables(*this);
  forgetWaiters();
  for (Object object : reached_) isReached_.reset(object.headerAddress());
  reached_.release();
  scanned_ = 0;
}

}  // namespace tenure
