#include "runtime/collectors/generational/remembered_set.h"

#include <set>
#include <thread>

#include "gtest/gtest.h"

namespace tenure {
namespace {

// The set never reads a slot, so these addresses need no memory.
constexpr Range kOld = {64 * kMiB, kMiB};

class Remembering : public testing::Test {
 protected:
  Remembering() { set.init(kOld); }

  void addEvery(size_t step) {
    for (Word slot = kOld.start; slot < kOld.end(); slot += step) set.add(slot);
  }

  size_t drain() {
    std::set<Word *> seen;
    set.drain([&](Word *slot) { EXPECT_TRUE(seen.insert(slot).second); });
    return seen.size();
  }

  RememberedSet set;
};

TEST_F(Remembering, HoldsEachOldSlotOnce) {
  addEvery(kWordSize);
  addEvery(kWordSize);
  set.add(kOld.start - kWordSize);
  set.add(kOld.end());
  EXPECT_EQ(drain(), kOld.size / kWordSize);
  EXPECT_EQ(drain(), 0);
}

TEST_F(Remembering, KeepsSlotsThatAreAddedWhileItDrains) {
  addEvery(4 * kKiB);
  set.drain([&](Word *slot) {
    set.add(addressOf(slot));
    set.add(addressOf(slot) + kKiB);
  });
  EXPECT_EQ(drain(), 2 * kOld.size / (4 * kKiB));
}

TEST_F(Remembering, LosesNoSlotBetweenThreads) {
  auto addHalf = [&](size_t first) {
    for (Word slot = kOld.start + first; slot < kOld.end(); slot += 2 * kWordSize) set.add(slot);
  };
  for (int round = 0; round < 10; ++round) {
    std::thread other(addHalf, kWordSize);
    addHalf(0);
    other.join();
    ASSERT_EQ(drain(), kOld.size / kWordSize);
  }
}

}  // namespace
}  // namespace tenure
