#include "runtime/collectors/generational/sizing.h"

#include "gtest/gtest.h"

namespace tenure {
namespace {

void fillNursery(Sizing &sizing, int times, size_t oneIn) {
  for (; times > 0; --times) {
    sizing.afterMinor(
        {.usedBytes = sizing.nurserySize(), .promotedBytes = sizing.nurserySize() / oneIn});
  }
}

TEST(Sizing, NurseryFollowsSurvival) {
  Sizing sizing;
  EXPECT_EQ(sizing.nurserySize(), 2 * kMiB);
  fillNursery(sizing, 2, 10);
  EXPECT_EQ(sizing.nurserySize(), 8 * kMiB);
  fillNursery(sizing, 5, 100);
  EXPECT_EQ(sizing.nurserySize(), 8 * kMiB);
  fillNursery(sizing, 1, 1000);
  EXPECT_EQ(sizing.nurserySize(), 4 * kMiB);
  fillNursery(sizing, 100, 1000);
  EXPECT_EQ(sizing.nurserySize(), 2 * kMiB);
}

TEST(Sizing, NurseryIsBoundedByLiveData) {
  Sizing sizing;
  for (auto [live, nursery] : {std::pair{0, 16}, {80, 40}, {1000, 64}, {1, 16}}) {
    sizing.afterMajor(live * kMiB);
    fillNursery(sizing, 100, 1);
    EXPECT_EQ(sizing.nurserySize(), nursery * kMiB) << live;
  }
}

TEST(Sizing, NurseryGrowsWithThreadsAndRoots) {
  Sizing sizing;
  auto after = [&](size_t threads, size_t rootWork) {
    sizing.afterMinor(
        {.usedBytes = 0, .promotedBytes = 0, .threads = threads, .rootWork = rootWork});
    return sizing.nurserySize();
  };
  EXPECT_EQ(after(2, 0), 10 * kMiB);
  EXPECT_EQ(after(1000, 0), 64 * kMiB);
  EXPECT_EQ(after(1, 10 * kMiB), 160 * kMiB);
  EXPECT_EQ(after(0, 0), 2 * kMiB);
}

TEST(Sizing, NurseryFollowsThePauseGoal) {
  Sizing sizing;
  sizing.setPauseGoal(1'000'000);
  auto pauseAfter = [&](int times, double nanosecondsPerByte) {
    auto pause = [&] { return static_cast<double>(sizing.nurserySize()) * nanosecondsPerByte; };
    for (; times > 0; --times) {
      sizing.afterMinor({.usedBytes = sizing.nurserySize(),
                         .promotedBytes = sizing.nurserySize() / 2,
                         .nanoseconds = static_cast<uint64_t>(pause())});
    }
    return pause();
  };
  for (double cost : {0.25, 2.0, 0.5}) {
    EXPECT_LE(pauseAfter(20, cost), 1e6) << cost;
    EXPECT_GE(pauseAfter(0, cost), 0.5e6) << cost;
  }
  // However cheap the pauses were, the next may find that everything survives.
  pauseAfter(100, 0.0001);
  EXPECT_LE(sizing.nurserySize(), 8 * kMiB);
}

}  // namespace
}  // namespace tenure
