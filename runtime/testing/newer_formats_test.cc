// What a later compiler might write, and this runtime must refuse before it misses a reference.

#include <cstdint>

#include "collector/abi.h"
#include "gtest/gtest.h"
#include "runtime/object/object.h"
#include "runtime/roots/images.h"
#include "runtime/tenure.h"
#include "runtime/testing/heap_model.h"

namespace tenure {
namespace {

constexpr uint32_t kUnknownFlag = 1U << 30;
constexpr char kRefusal[] = "layout 'Future' has flags .* not know \\(0x40000000\\); rebuild";

class NewerFormats : public testing::Test {
 protected:
  static Word &root() {
    static auto *model = new HeapModel({});
    return model->rootAt(0);
  }

  void SetUp() override { root() = 0; }

  // The runtime does not see an inline allocation, so here the flag is set after this one.
  void *allocateInline() {
    void *object = tenure_allocate(&layout, 0);
    layout.flags |= kUnknownFlag;
    return object;
  }

  void TearDown() override {
    layout.flags = 0;
    root() = 0;
    tenure_collect();
  }

  // It has no references that this runtime could know of.
  TenureLayout layout = {.empty_size = 24, .fixed_size = 16, .alignment = 8, .name = "Future"};
};

TEST_F(NewerFormats, ALayoutIsRefusedByAnAllocation) {
  layout.flags = kUnknownFlag;
  EXPECT_EXIT(tenure_allocate(&layout, 0), testing::ExitedWithCode(1), kRefusal);
  EXPECT_EXIT(tenure_alloc_block(&layout, 0), testing::ExitedWithCode(1), kRefusal);
}

TEST_F(NewerFormats, ALayoutIsRefusedWhenItsObjectSurvives) {
  root() = addressOf(allocateInline());
  EXPECT_EXIT(tenure_collect(), testing::ExitedWithCode(1), kRefusal);
}

TEST_F(NewerFormats, ALayoutIsRefusedWhenItsObjectIsPinned) {
  void *pinned = tenure_pin(allocateInline());
  EXPECT_EXIT(tenure_collect(), testing::ExitedWithCode(1), kRefusal);
  tenure_unpin(pinned);
}

TEST_F(NewerFormats, AnAreaOfAStackTableIsRefused) {
  // One function, with one area and no sites.
  static uint8_t table[] = {0, 0, 0, 0, 1, TENURE_AREA_PINS, 0, 1, 1, 0};
  static TenureImage image = {.collector = collectorName(),
                              .tagging = tagging(),
                              .frames_begin = table,
                              .frames_end = std::end(table)};
  tenure_register_image(&image);
  tenure_collect();
  tenure_unregister_image(&image);

  table[5] = 100;
  tenure_register_image(&image);
  EXPECT_EXIT(tenure_collect(), testing::ExitedWithCode(1),
              "a kind of area that this runtime does not know; rebuild");
  tenure_unregister_image(&image);
}

}  // namespace
}  // namespace tenure
