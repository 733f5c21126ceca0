#include "runtime/roots/unrooted_stores.h"

#include <atomic>
#include <cstdio>

#include "runtime/base/fatal.h"
#include "runtime/tenure.h"

// Its object file has tenure_barrier too, and nothing else.
#pragma weak tenure_add_roots

namespace tenure {
namespace {

constinit std::atomic<bool> hasHadTraceFunction;
constinit std::atomic<bool> isRefused;
constinit std::atomic<size_t> cycles;

// It is made at once, since a JIT may remove the code that has the names.
char message[1024];

}  // namespace

void refuseStore(const UnrootedStore &store) {
  char now[sizeof message];
  bool waits = &tenure_add_roots != nullptr;
  if (waits && isRefused.exchange(true, std::memory_order_relaxed)) return;
  char *text = waits ? message : now;
  if (store.layoutName) {
    snprintf(
        text, sizeof message,
        "%s: a reference is stored at offset %zu of an object of type '%s', which has plain data "
        "there, so the collector would not see it; allocate the object with the type that it is "
        "used as, not as bytes",
        store.location, store.offset, store.layoutName);
  } else {
    snprintf(
        text, sizeof message,
        "%s: a reference is stored at %p, in memory that is no root, so the collector would not "
        "see it; get the memory from TENURE_NEW_BLOCK or tenure.alloc_block, or keep the "
        "reference in an object, a handle or a variable of its own type",
        store.location, static_cast<void *>(wordsAt(store.slot)));
  }
  if (!waits) fatal("%s", text);
}

void noteTraceFunction() { hasHadTraceFunction.store(true, std::memory_order_relaxed); }

bool mayStoreAnywhere() {
  return hasHadTraceFunction.load(std::memory_order_relaxed) ||
         isRefused.load(std::memory_order_relaxed);
}

// A thread does not stop while it writes the message.
void endCycleOfStoreChecks() {
  cycles.fetch_add(1, std::memory_order_relaxed);
  if (isRefused.load(std::memory_order_relaxed) &&
      !hasHadTraceFunction.load(std::memory_order_relaxed))
    fatal("%s", message);
}

size_t cyclesOfStoreChecks() { return cycles.load(std::memory_order_relaxed); }

}  // namespace tenure
