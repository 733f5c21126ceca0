#include <cstring>
#include <numeric>
#include <vector>

#include "gtest/gtest.h"
#include "runtime/support/bitmap.h"
#include "runtime/support/settings.h"
#include "runtime/support/words.h"

namespace tenure {
namespace {

TEST(Settings, ParsesSizes) {
  EXPECT_EQ(parseSize("4096"), 4096);
  for (const char *text : {"128M", "128m", "128MB", "128MiB"})
    EXPECT_EQ(parseSize(text), 128 * kMiB);
  EXPECT_EQ(parseSize("3G"), 3 * kGiB);
  for (const char *text : {"", "M", "-1M", "1.5G", "1 M", "1Mx", "1Q", "99999999999T"}) {
    EXPECT_EQ(parseSize(text), std::nullopt) << text;
  }
}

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

TEST(Words, AgreeWithLibcAtEveryAlignmentAndOverlap) {
  std::vector<uint8_t> original(256);
  std::iota(original.begin(), original.end(), 0);
  for (size_t to = 0; to < 48; ++to) {
    for (size_t size : {0, 1, 7, 8, 9, 31, 32, 40, 100, 200}) {
      for (size_t from = 0; from < 48; ++from) {
        std::vector<uint8_t> ours = original, libc = original;
        moveBytes(addressOf(&ours[to]), addressOf(&ours[from]), size);
        memmove(&libc[to], &libc[from], size);
        ASSERT_EQ(ours, libc) << size << " bytes from " << from << " to " << to;
      }
      std::vector<uint8_t> ours = original, libc = original;
      clearBytes(addressOf(&ours[to]), size);
      memset(&libc[to], 0, size);
      ASSERT_EQ(ours, libc) << size << " bytes at " << to;
    }
  }
}

}  // namespace
}  // namespace tenure
