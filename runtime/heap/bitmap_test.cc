#include "runtime/heap/bitmap.h"

#include "gtest/gtest.h"

namespace tenure {
namespace {

TEST(Bitmap, FindsTheNearestBitNotBelowAFloor) {
  constexpr Word kStart = 0x7000'0000'0000;
  Bitmap bitmap;
  bitmap.cover({kStart, kMiB});
  bitmap.set(kStart + 8);
  bitmap.set(kStart + 504);
  EXPECT_EQ(bitmap.findAtOrBefore(kStart + 504, kStart), kStart + 504);
  EXPECT_EQ(bitmap.findAtOrBefore(kStart + 503, kStart), kStart + 8);
  EXPECT_EQ(bitmap.findAtOrBefore(kStart + 9000, kStart), kStart + 504);
  EXPECT_EQ(bitmap.findAtOrBefore(kStart + 400, kStart + 16), 0);
  EXPECT_EQ(bitmap.findAtOrBefore(kStart + 7, kStart), 0);
}

}  // namespace
}  // namespace tenure
