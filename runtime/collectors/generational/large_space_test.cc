#include "runtime/collectors/generational/large_space.h"

#include <algorithm>

#include "gtest/gtest.h"
#include "runtime/platform/memory.h"

namespace tenure {
namespace {

constexpr TenureLayout kBytes = {.empty_size = 16,
                                 .flags = TENURE_LAYOUT_TAIL,
                                 .element_size = 1,
                                 .alignment = 8,
                                 .name = "bytes"};

constexpr size_t kPageSize = LargeSpace::kPageSize;

class LargePages : public testing::Test {
 protected:
  void SetUp() override { space.init(tryReserve(16 * kMiB, Access::kReadWrite)); }

  // Requires zeros, and leaves none.
  Object fill(size_t pages) {
    size_t size = pages * kPageSize;
    Word memory = space.allocate(size, kBytes);
    std::span words(wordsAt(memory), size / kWordSize);
    EXPECT_EQ(std::ranges::count(words, 0), words.size());
    std::ranges::fill(words, ~Word{0});
    return Object::create(memory, kBytes, size - kBytes.empty_size);
  }

  static LargeSpace space;
};

LargeSpace LargePages::space;

TEST_F(LargePages, AreZeroWhetherKeptOrReturned) {
  Object first = fill(10), kept = fill(3);
  fill(10);
  space.mark(kept);
  space.sweep();
  EXPECT_EQ(space.residentFreeBytes(), 20 * kPageSize);
  space.trim(14 * kPageSize + 1);
  EXPECT_EQ(space.residentFreeBytes(), 14 * kPageSize);

  EXPECT_EQ(fill(7), first);
  EXPECT_EQ(space.residentFreeBytes(), 7 * kPageSize);
  fill(15);  // Over kept, returned and new pages.
  EXPECT_EQ(space.residentFreeBytes(), 3 * kPageSize);
  space.trim(0);
  fill(3);
  EXPECT_EQ(space.residentFreeBytes(), 0);
  EXPECT_EQ(*wordsAt(kept.address()), ~Word{0});
}

}  // namespace
}  // namespace tenure
