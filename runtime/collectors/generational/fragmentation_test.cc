// Allocation patterns that must fit in TENURE_HEAP=64M. If one does not, the runtime ends the test.

#include "collector/abi.h"
#include "gtest/gtest.h"
#include "runtime/base/address.h"
#include "runtime/tenure.h"

namespace tenure {
namespace {

constexpr TenureLayout kBytes = {.empty_size = 16,
                                 .flags = TENURE_LAYOUT_TAIL,
                                 .element_size = 1,
                                 .alignment = 8,
                                 .name = "bytes"};

constexpr size_t kRootCount = 200'000;
size_t *roots[kRootCount];

class Fragmentation : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    static const TenureGlobalRoot kRoots = {static_cast<void *>(roots), kWordSize, kRootCount, 0};
    static const TenureImage kImage = {.collector = "test",
                                       .tagging = {.immediate_mask = 1, .immediate_value = 1},
                                       .roots_begin = &kRoots,
                                       .roots_end = &kRoots + 1};
    tenure_register_image(&kImage);
    TenureEntry entry;
    tenure_enter(&entry, 0);
    tenure_leave();
  }

  static void allocate(size_t root, size_t size) {
    roots[root] = nullptr;
    roots[root] = static_cast<size_t *>(tenure_allocate(&kBytes, size));
    *roots[root] = root;
  }

  void TearDown() override {
    for (size_t root = 0; root < kRootCount; ++root) {
      if (roots[root]) ASSERT_EQ(*roots[root], root);
      roots[root] = nullptr;
    }
    tenure_collect();
  }
};

// Regions of 4,100-byte objects are as dense as they can be, yet under 90% full.
TEST_F(Fragmentation, CompactsSparseRegionsBeforeDenseOnes) {
  constexpr size_t kSmall = 125'000;
  for (size_t root = 0; root < kSmall; ++root) allocate(root, 224);
  for (size_t root = kSmall; root < kSmall + 6600; ++root) allocate(root, 4100);
  for (size_t root = 0; root < kSmall; ++root) {
    if (root % 16 != 0) roots[root] = nullptr;
  }
  allocate(1, 20'000'000);
}

TEST_F(Fragmentation, SmallSurvivorsLeaveRoomForAGrowingBuffer) {
  size_t survivor = 1;
  for (size_t size = 300'000; size < 20'000'000; size += size / 32) {
    allocate(0, size);
    allocate(survivor++, 270'000);
  }
}

}  // namespace
}  // namespace tenure
