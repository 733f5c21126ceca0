#include "runtime/collectors/generational/remembered_set.h"

#include <set>
#include <thread>

#include "gtest/gtest.h"

namespace tenure {
namespace {

class Remembering : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(reservation.tryToReserve(kHugePageSize));
    reservation.place(extent, kHugePageSize);
    old = extent.range();
    set.init(reservation, old);
    extent.commit(old.end());
  }

  void addEvery(size_t step) {
    for (Word slot = old.start; slot < old.end(); slot += step) set.add(slot);
  }

  size_t drain() {
    std::set<Word *> seen;
    set.drain([&](Word *slot) { EXPECT_TRUE(seen.insert(slot).second); });
    return seen.size();
  }

  Reservation reservation;
  Extent extent;
  Range old;
  RememberedSet set;
};

TEST_F(Remembering, HoldsEachOldSlotOnce) {
  addEvery(kWordSize);
  addEvery(kWordSize);
  set.add(old.start - kWordSize);
  set.add(old.end());
  EXPECT_EQ(drain(), old.size / kWordSize);
  EXPECT_EQ(drain(), 0);
}

TEST_F(Remembering, KeepsSlotsThatAreAddedWhileItDrains) {
  addEvery(4 * kKiB);
  set.drain([&](Word *slot) {
    set.add(addressOf(slot));
    set.add(addressOf(slot) + kKiB);
  });
  EXPECT_EQ(drain(), 2 * old.size / (4 * kKiB));
}

TEST_F(Remembering, LosesNoSlotThatComesBetweenTheStepsOfADrain) {
  addEvery(kKiB);
  std::set<Word *> seen;
  auto see = [&](Word *slot) { seen.insert(slot); };
  size_t added = 0;
  for (set.beginDrain(); set.isDraining(); ++added) {
    set.drainGroup(see);
    set.add(old.end() - kKiB * (added + 1) + kWordSize);
  }
  set.drain(see);
  EXPECT_EQ(seen.size(), old.size / kKiB + added);
}

TEST_F(Remembering, LosesNoSlotBetweenThreads) {
  auto addHalf = [&](size_t first) {
    for (Word slot = old.start + first; slot < old.end(); slot += 2 * kWordSize) set.add(slot);
  };
  for (int round = 0; round < 10; ++round) {
    std::thread other(addHalf, kWordSize);
    addHalf(0);
    other.join();
    ASSERT_EQ(drain(), old.size / kWordSize);
  }
}

}  // namespace
}  // namespace tenure
