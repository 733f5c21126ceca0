#include "runtime/roots/lent_roots.h"

#include "runtime/base/address_map.h"
#include "runtime/base/assertions.h"
#include "runtime/base/vector.h"
#include "runtime/threads/locks.h"

namespace tenure {
namespace {

constinit Vector<LentRoot> roots;
constinit AddressMap positions;  // By start: an index in `roots`, plus one.

LentRoot *rootAt(Word start) {
  Word *position = positions.find(start);
  return position ? &roots[*position - 1] : nullptr;
}

void destroyAndRemove(void *start) {
  void (*destructor)(void *) = nullptr;
  {
    MutexLock lock(blockMutex);
    destructor = rootAt(addressOf(start))->destructor;
  }
  if (destructor) destructor(start);
  tenure_remove_root(start);
}

}  // namespace

std::span<const LentRoot> lentRoots() {
  TENURE_ASSERT(blockMutex.isHeld());
  return {roots.begin(), roots.size()};
}

Range findNearLentRoot(Word address) {
  constexpr size_t kMaxDistance = 512;
  for (size_t distance = 0; distance < kMaxDistance && !roots.empty(); distance += kWordSize) {
    const LentRoot *root = rootAt(address - distance);
    if (root && root->memory.contains(address)) return root->memory;
  }
  return {};
}

}  // namespace tenure

using namespace tenure;

void tenure_add_root(void *start, uint64_t size, const TenureLayout *layout) {
  KeepErrno keepErrno;
  MutexLock lock(blockMutex);
  Word &position = positions[addressOf(start)];
  if (position == 0) {
    roots.push({});
    position = roots.size();
  }
  roots[position - 1] = {{addressOf(start), size}, layout, nullptr};
}

void tenure_remove_root(void *start) {
  KeepErrno keepErrno;
  MutexLock lock(blockMutex);
  Word *position = positions.find(addressOf(start));
  if (!position) return;
  *positions.find(roots.back().memory.start) = *position;
  roots.removeUnordered(&roots[*position - 1]);
  positions.erase(addressOf(start));
}

TenureDestructor *tenure_wrap_destructor(void *start, TenureDestructor *destructor) {
  MutexLock lock(blockMutex);
  LentRoot *root = rootAt(addressOf(start));
  if (!root) return destructor;
  root->destructor = destructor;
  return destroyAndRemove;
}
