// Dropping the dead objects from the tables in steps, after a marking has ended.
//
// Until that is done, the collector must not use a dead object's memory again. So an address still
// tells whether its object has died, and a weak read asks before it returns one.

#ifndef TENURE_RUNTIME_REFERENCES_PURGE_H_
#define TENURE_RUNTIME_REFERENCES_PURGE_H_

#include <atomic>

#include "runtime/heap/tracer.h"
#include "runtime/platform/publication.h"

namespace tenure {

// The collector's test, while a purge is under way. It changes only while the world is stopped. A
// native thread that finds it null must see the cleared handles.
extern constinit std::atomic<IsDead *> purgeTest;

inline bool isPurging() { return Publication::load(purgeTest) != nullptr; }

// What a weak read of `value` gives.
inline Word unlessPurged(Word value) {
  IsDead *isDead = Publication::load(purgeTest);
  return isDead && isDead(value) ? 0 : value;
}

// Reads about that many entries, with the world stopped.
void purgeTables(size_t entries);

}  // namespace tenure

#endif  // TENURE_RUNTIME_REFERENCES_PURGE_H_
