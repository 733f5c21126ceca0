#include "runtime/heap/bitmap.h"

#include "gtest/gtest.h"

namespace tenure {
namespace {

TEST(Bitmap, FindsTheNearestBitNotBelowAFloor) {
  Reservation reservation;
  Extent extent;
  ASSERT_TRUE(reservation.tryToReserve(kHugePageSize));
  reservation.place(extent, kHugePageSize);
  extent.commit(extent.range().end());
  Word start = extent.range().start;
  Bitmap bitmap;
  bitmap.cover(extent);
  bitmap.set(start + 8);
  bitmap.set(start + 504);
  EXPECT_EQ(bitmap.findAtOrBefore(start + 504, start), start + 504);
  EXPECT_EQ(bitmap.findAtOrBefore(start + 503, start), start + 8);
  EXPECT_EQ(bitmap.findAtOrBefore(start + 9000, start), start + 504);
  EXPECT_EQ(bitmap.findAtOrBefore(start + 400, start + 16), 0);
  EXPECT_EQ(bitmap.findAtOrBefore(start + 7, start), 0);
}

}  // namespace
}  // namespace tenure
