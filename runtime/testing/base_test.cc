#include <cstring>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "runtime/base/address_map.h"
#include "runtime/base/numbers.h"
#include "runtime/base/vector.h"
#include "runtime/base/words.h"

namespace tenure {
namespace {

TEST(Assertions, AreOnInTests) {
  Vector<Word> empty;
  EXPECT_DEATH(empty.pop(), "vector.h:.*assertion failed: !empty");
}

TEST(Numbers, ParsesSizes) {
  EXPECT_EQ(parseSize("4096"), 4096);
  for (const char *text : {"128M", "128m", "128MB", "128MiB"})
    EXPECT_EQ(parseSize(text), 128 * kMiB);
  EXPECT_EQ(parseSize("3G"), 3 * kGiB);
  for (const char *text : {"", "M", "-1M", "1.5G", "1 M", "1Mx", "1Q", "99999999999T"}) {
    EXPECT_EQ(parseSize(text), std::nullopt) << text;
  }
}

TEST(AddressMap, AgreesWithAMapAsItGrowsAndShrinks) {
  AddressMap map;
  std::map<Word, Word> model;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (Word step = 0; step < 60'000; ++step) {
    Word key = 8 + random() % 3000 * 8;
    if (random() % 16 < (step / 20'000 == 1 ? 1 : 14)) {
      map[key] = model[key] = step;
    } else {
      map.erase(key);
      model.erase(key);
    }
    Word other = 8 + random() % 3000 * 8;
    ASSERT_EQ(map.find(other) != nullptr, model.contains(other));
    ASSERT_EQ(map.size(), model.size());
  }
  std::map<Word, Word> contents;
  map.forEach([&](Word key, Word value) { contents[key] = value; });
  EXPECT_EQ(contents, model);
  map.release();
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
