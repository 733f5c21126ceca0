// The program moves the only reference to an object from an unscanned holder to another, while a
// thread marks. The object must be marked in the end.
//
// This is a model of write_barrier.h, and of how MarkWorker puts off a large object. The barrier
// has no fence, so its safeguards are the two rules that do without one, and the barrier itself.

#include "models/checker.h"

namespace tenure::models {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

struct Object {
  CheckedMemory::Atomic<Object *> slot = nullptr;
  CheckedMemory::Atomic<bool> isMarked = false;
  CheckedMemory::Plain<bool> isDirty = false;
};

struct Model : rl::test_suite<Model, 2> {
  void before() {
    source.slot.store(&target, kRelaxed);
    isHolderLarge = rl::rand(2) != 0;
  }

  void thread(unsigned index) { index == 0 ? runProgram() : markInBackground(); }

  void runProgram() {
    holder.slot.store(&target, kRelaxed);
    bool mayBeScanned = (!isHolderLarge && safeguards.has("rule for the slots of regions")) ||
                        holder.isMarked.load(kRelaxed);
    if (mayBeScanned && !target.isMarked.load(kRelaxed) && safeguards.has("barrier"))
      holder.isDirty = true;
    source.slot.store(nullptr, kRelaxed);
  }

  void markInBackground() {
    holder.isMarked.store(true, kRelaxed);
    holderAwaitsPause = isHolderLarge && safeguards.has("wait for a pause");
    if (!holderAwaitsPause) scan(holder);
    scan(source);
  }

  static void scan(Object &object) {
    if (Object *found = object.slot.load(kRelaxed)) found->isMarked.store(true, kRelaxed);
  }

  // The last pause.
  void after() {
    if (holderAwaitsPause || holder.isDirty) scan(holder);
    RL_ASSERT(target.isMarked.load(kRelaxed));
  }

  Object holder, source, target;
  bool isHolderLarge = false;
  bool holderAwaitsPause = false;
};

}  // namespace
}  // namespace tenure::models

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test.
int main() { return tenure::models::check<tenure::models::Model>(3); }
