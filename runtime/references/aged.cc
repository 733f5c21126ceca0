#include "runtime/references/aged.h"

namespace tenure {

void AgedMap::update(Tracer &tracer) {
  Vector<Word> pairs;
  size_t oldCount = 0;
  forEach(tracer, [&](Word object, Word value) {
    Word now = tracer.follow(object);
    if (now == 0) return;
    pairs.push(value);
    pairs.push(now);
    oldCount += !tracer.isYoung(now);
  });
  young_.release();
  if (tracer.collectsOld()) old_.release();
  young_.reserve(pairs.size() / 2 - oldCount);
  old_.reserve(old_.size() + oldCount);
  while (!pairs.empty()) {
    Word object = pairs.pop();
    (tracer.isYoung(object) ? young_ : old_)[object] = pairs.pop();
  }
  pairs.release();
}

}  // namespace tenure
