#include "runtime/references/aged.h"

namespace tenure {

// Most old objects stay where they are, and so do their entries.
void AgedMap::update(Tracer &tracer) {
  Vector<Word> pairs, gone;
  size_t oldCount = 0;
  auto reinsert = [&](Word now, Word value) {
    if (now == 0) return;
    pairs.push(value);
    pairs.push(now);
    oldCount += !tracer.isYoung(now);
  };
  if (tracer.collectsOld()) {
    old_.forEach([&](Word object, Word value) {
      Word now = tracer.follow(object);
      if (now == object) return;
      gone.push(object);
      reinsert(now, value);
    });
  }
  young_.forEach([&](Word object, Word value) { reinsert(tracer.follow(object), value); });
  young_.release();
  old_.eraseAll(gone);
  young_.reserve(pairs.size() / 2 - oldCount);
  old_.reserve(old_.size() + oldCount);
  while (!pairs.empty()) {
    Word object = pairs.pop();
    (tracer.isYoung(object) ? young_ : old_)[object] = pairs.pop();
  }
  pairs.release();
  gone.release();
}

}  // namespace tenure
