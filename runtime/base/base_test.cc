#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "runtime/base/address_map.h"
#include "runtime/base/words.h"
#include "runtime/heap/bitmap.h"
#include "runtime/heap/settings.h"
#include "runtime/platform/cgroup.h"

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

uint64_t limitAmong(const std::map<std::string, std::string> &files) {
  std::filesystem::path root = testing::TempDir() + "/machine";
  std::filesystem::remove_all(root);
  for (const auto &[name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << "\n";
  }
  return cgroupMemoryLimit(root.c_str());
}

TEST(Cgroup, GivesTheLowestLimitAroundTheProcess) {
  EXPECT_EQ(limitAmong({}), UINT64_MAX);
  EXPECT_EQ(limitAmong({{"proc/self/cgroup", "0::/"}, {"sys/fs/cgroup/memory.max", "max"}}),
            UINT64_MAX);
  EXPECT_EQ(limitAmong({{"proc/self/cgroup", "0::/a/b c/d"},
                        {"sys/fs/cgroup/a/memory.max", "900"},
                        {"sys/fs/cgroup/a/b c/memory.max", "700"},
                        {"sys/fs/cgroup/a/b c/d/memory.max", "max"},
                        {"sys/fs/cgroup/other/memory.max", "1"}}),
            700);
  EXPECT_EQ(limitAmong({{"proc/self/cgroup", "5:cpu:/x\n4:memory:/path/on/the/host\n0::/"},
                        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "500"}}),
            500);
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
