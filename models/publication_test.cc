// One thread allocates an object and stores its reference plainly, and then promotes another. A
// thread that races for the first, and a marker that finds the second by its bit, see each whole.

#include "runtime/platform/publication.h"

#include "models/checker.h"

namespace tenure::models {
namespace {

using Steps = BasicPublication<CheckedMemory>;

constexpr auto kRelaxed = std::memory_order_relaxed;
constexpr int kLayout = 16, kStale = 1;

struct Object {
  CheckedMemory::Atomic<int> header = kStale;
  CheckedMemory::Atomic<int> field = kStale;

  void create() {
    field.store(0, kRelaxed);
    header.store(kLayout, kRelaxed);
  }
  bool isWhole() const { return header.load(kRelaxed) == kLayout && field.load(kRelaxed) == 0; }
};

struct Model : rl::test_suite<Model, 3> {
  void thread(unsigned index) { index == 0 ? allocate() : index == 1 ? race() : mark(); }

  void allocate() {
    young.create();
    Steps::precedePlainStore();
    slot.store(&young, kRelaxed);
    promoted.create();
    Steps::store(hasHeader, true);
  }

  // The processor orders a load after the one that gives its address. Relacy has no such order,
  // and an acquire stands for it.
  void race() const {
    if (const Object *found = slot.load(std::memory_order_acquire)) RL_ASSERT(found->isWhole());
  }

  void mark() {
    if (Steps::load(hasHeader)) RL_ASSERT(promoted.isWhole());
  }

  Object young, promoted;
  CheckedMemory::Atomic<Object *> slot = nullptr;
  CheckedMemory::Atomic<bool> hasHeader = false;
};

}  // namespace
}  // namespace tenure::models

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test.
int main() { return tenure::models::check<tenure::models::Model>(4); }
