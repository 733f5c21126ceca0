#include "runtime/collectors/generational/large_space.h"

#include <algorithm>
#include <vector>

#include "gtest/gtest.h"

namespace tenure {
namespace {

constexpr TenureLayout kBytes = {.empty_size = 16,
                                 .flags = TENURE_LAYOUT_TAIL,
                                 .element_size = 1,
                                 .alignment = 8,
                                 .name = "bytes"};

class LargeRuns : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(reservation.tryToReserve(16 * kMiB));
    space.init(reservation, 16 * kMiB);
  }

  // Requires zeros, and leaves none.
  Object fill(size_t size) {
    Word memory = space.allocate(size, kBytes);
    if (memory == 0) return {};
    std::span words(wordsAt(memory), size / kWordSize);
    EXPECT_EQ(std::ranges::count(words, 0), words.size());
    std::ranges::fill(words, ~Word{0});
    return Object::create(memory, kBytes, size - kBytes.empty_size);
  }

  void keepOnly(std::initializer_list<Object> live) {
    space.clearMarks();
    for (Object object : live) space.mark(object);
    space.endMarking();
  }

  Reservation reservation;
  LargeSpace space;
};

TEST_F(LargeRuns, AreZeroWhetherKeptOrReturned) {
  Object first = fill(40 * kKiB), kept = fill(13 * kKiB);
  fill(50 * kKiB);
  keepOnly({kept});
  space.sweep(SIZE_MAX);
  EXPECT_EQ(space.footprint(), 13 * kKiB);
  EXPECT_EQ(space.residentFreeBytes(), 90 * kKiB);

  EXPECT_EQ(fill(29 * kKiB), first);
  fill(70 * kKiB);  // Over kept and new memory.
  EXPECT_EQ(space.residentFreeBytes(), 11 * kKiB);
  space.releaseSome();
  EXPECT_EQ(space.residentFreeBytes(), 0);
  fill(11 * kKiB);
  EXPECT_EQ(*wordsAt(kept.address()), ~Word{0});
}

TEST_F(LargeRuns, AreNotFoundOnceDeadThoughUnswept) {
  Object dead = fill(8 * kKiB), live = fill(8 * kKiB);
  space.clearMarks();  // This one is given up.
  space.mark(dead);
  keepOnly({live});
  Object fresh = fill(8 * kKiB);
  EXPECT_FALSE(space.find(dead.address() + 100));
  EXPECT_EQ(space.find(live.cell().end()), live);
  space.sweep(SIZE_MAX);
  EXPECT_EQ(space.find(fresh.address()), fresh);
  EXPECT_EQ(space.footprint(), 16 * kKiB);
}

TEST_F(LargeRuns, JoinTheirFreeNeighbours) {
  std::vector<Object> objects;
  while (Object object = fill(100 * kKiB)) objects.push_back(object);
  keepOnly({objects[40], objects.back()});
  while (!space.isSwept()) space.sweep(3);
  keepOnly({objects.back()});
  space.sweep(SIZE_MAX);
  EXPECT_EQ(fill((objects.size() - 1) * 100 * kKiB), objects[0]);
}

}  // namespace
}  // namespace tenure
