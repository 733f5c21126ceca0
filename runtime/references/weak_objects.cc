// Weak references and ephemerons are objects whose layouts say plain data, so no collector's inner
// loop knows of them. Each is in a list, through which a trace finds and updates its fields. They
// never change, so one that has become old needs no barrier.

#include "runtime/heap/allocation.h"
#include "runtime/references/aged.h"
#include "runtime/references/purge.h"
#include "runtime/references/tables.h"
#include "runtime/tenure_references.h"

namespace tenure {
namespace {

enum Field { kTarget, kValue };

constexpr TenureLayout plainLayout(uint32_t words, const char *name) {
  auto size = static_cast<uint32_t>(words * kWordSize);
  return {.empty_size = size + 8, .fixed_size = size, .alignment = 8, .name = name};
}

constexpr TenureLayout kWeakLayout = plainLayout(1, "weak reference");
constexpr TenureLayout kEphemeronLayout = plainLayout(2, "ephemeron");

constinit AgedList<Word> weakReferences;
constinit AgedList<Word> ephemerons;

void traceEphemeron(Tracer &tracer, Word ephemeron) {
  if (tracer.defer(ephemeron, traceEphemeron, ephemeron)) return;
  Word *fields = wordsAt(tracer.follow(ephemeron));
  if (tracer.defer(fields[kTarget], traceEphemeron, ephemeron)) return;
  fields[kValue] = tracer.keep(fields[kValue], {.holder = ephemeron});
}

// An ephemeron's value is up to date by now, if its key lives.
Age update(Tracer &tracer, Word &object, bool hasValue) {
  object = tracer.follow(object);
  if (object == 0) return Age::kDead;
  Word *fields = wordsAt(object);
  Word target = tracer.follow(fields[kTarget]);
  if (target == 0 && fields[kTarget] != 0) {
    std::fill_n(fields, hasValue ? 2 : 1, 0);
    return Age::kDead;
  }
  fields[kTarget] = target;
  bool isYoung = tracer.isYoung(object) || tracer.isYoung(fields[kTarget]) ||
                 (hasValue && tracer.isYoung(fields[kValue]));
  return isYoung ? Age::kYoung : Age::kOld;
}

TenureRef enlist(AgedList<Word> &list, Object object) {
  TableLock lock;
  list.add(object.address());
  return wordsAt(object.address());
}

const TenureLayout *layoutOf(TenureRef value) {
  Word address = untagged(tagging(), addressOf(value));
  bool isObject = isInHeap(address) && !isImmediate(tagging(), addressOf(value));
  return isObject ? &Object(address).layout() : nullptr;
}

TenureRef fieldOf(TenureRef object, Field field) {
  return wordsAt(wordsAt(untagged(tagging(), addressOf(object)))[field]);
}

}  // namespace

void traceEphemerons(Tracer &tracer) {
  ephemerons.forEach(reachOf(tracer), [&](Word ephemeron) { traceEphemeron(tracer, ephemeron); });
}

// One that is not live yet is cleared where it lies, since a finalizer may yet reach it.
void clearWeakReferences(Tracer &tracer, Reach reach) {
  weakReferences.forEach(reach, [&](Word weak) {
    Word now = tracer.follow(weak);
    Word &target = wordsAt(now ? now : weak)[kTarget];
    if (!tracer.isLive(target)) target = 0;
  });
}

void updateWeakObjects(Tracer &tracer, Reach reach) {
  weakReferences.update(reach, [&](Word &object) { return update(tracer, object, false); });
  ephemerons.update(reachOf(tracer), [&](Word &object) { return update(tracer, object, true); });
}

size_t purgeWeakReferences() {
  return weakReferences.purgeSome([](Word weak) {
    if (unlessPurged(weak) == 0) return false;
    Word &target = wordsAt(weak)[kTarget];
    target = unlessPurged(target);
    return target != 0;
  });
}

size_t weakReferenceCount() { return weakReferences.size(); }

bool isWeakLayout(const TenureLayout &layout) {
  return &layout == &kWeakLayout || &layout == &kEphemeronLayout;
}

}  // namespace tenure

using namespace tenure;

TenureRef tenure_new_weak(TenureRef target) {
  const void *frame = __builtin_frame_address(0);
  HeldReference heldTarget(frame, target);
  Object weak = allocate(frame, kWeakLayout, 0);
  wordsAt(weak.address())[kTarget] = heldTarget.get();
  return enlist(weakReferences, weak);
}

TenureRef tenure_new_ephemeron(TenureRef key, TenureRef value) {
  const void *frame = __builtin_frame_address(0);
  HeldReference heldKey(frame, key), heldValue(frame, value);
  Object ephemeron = allocate(frame, kEphemeronLayout, 0);
  wordsAt(ephemeron.address())[kTarget] = heldKey.get();
  wordsAt(ephemeron.address())[kValue] = heldValue.get();
  return enlist(ephemerons, ephemeron);
}

TenureRef tenure_weak_target(TenureRef weak) {
  if (!layoutOf(weak) || !isWeakLayout(*layoutOf(weak))) {
    fatal("tenure_weak_target is given %p, which is no weak reference or ephemeron", weak);
  }
  return wordsAt(unlessPurged(addressOf(fieldOf(weak, kTarget))));
}

TenureRef tenure_ephemeron_value(TenureRef ephemeron) {
  if (layoutOf(ephemeron) != &kEphemeronLayout) {
    fatal("tenure_ephemeron_value is given %p, which is no ephemeron", ephemeron);
  }
  return fieldOf(ephemeron, kValue);
}
