#include "runtime/collectors/generational/pacer.h"

#include <algorithm>

#include "gtest/gtest.h"

namespace tenure {
namespace {

constexpr size_t kStep = 32 * kKiB;

// A program that keeps `live` bytes, and promotes a share of what it allocates.
struct Program {
  size_t live;
  size_t limit = 64 * kGiB;
  double survival = 1;
  size_t objectSize = 24;
  Pacer pacer = {};
  size_t used = 0;
  size_t allocated = 0;

  Pacer::Heap heap() const { return {limit, limit - std::min(used, limit), used}; }

  void allocate() {
    auto promoted = static_cast<size_t>(survival * kStep);
    pacer.chargeForYoung(kStep, survival, heap());
    pacer.noteGrowth(promoted);
    used += promoted;
    allocated += kStep;
  }

  // Returns the heap's peak.
  size_t cycle() {
    used = live;
    allocated = 0;
    pacer.afterMarking(live, live / objectSize, heap());
    while (!pacer.isDue(heap(), 0, true)) allocate();
    pacer.beforeMarking();
    for (size_t marked = 0; marked < live; allocate()) {
      if (pacer.owesSlice()) pacer.afterSlice(marked += kMiB, true);
    }
    return used;
  }
};

TEST(Pacer, EndsMarkingNearItsGoal) {
  for (size_t live : {100 * kMiB, 4 * kGiB}) {
    double growth = static_cast<double>(Program{live}.cycle()) / static_cast<double>(live);
    EXPECT_GT(growth, 1.5) << live;
    EXPECT_LE(growth, 1.75) << live;
  }
}

TEST(Pacer, EndsMarkingUnderALimit) {
  for (size_t percent : {60, 80, 90}) {
    Program program = {.live = percent * 10 * kMiB, .limit = 1000 * kMiB};
    size_t peak = program.cycle(), spare = program.limit - program.live;
    EXPECT_LT(peak, program.limit - spare / 8) << percent;
    EXPECT_GT(peak, program.live + spare / 2) << percent;
  }
}

TEST(Pacer, MarksEvenIfNothingIsPromoted) {
  Program program = {.live = 100 * kMiB, .survival = 0};
  program.cycle();
  size_t first = program.allocated;
  EXPECT_GT(first, 16 * program.live);
  EXPECT_LT(first, 32 * program.live);
  program.cycle();
  EXPECT_GT(program.allocated, first + 8 * program.live);  // The last one found nothing.
}

TEST(Pacer, SpendsLessMemoryOnAHeapThatIsQuicklyMarked) {
  Program program = {.live = 400 * kMiB, .objectSize = 1000};
  EXPECT_LE(program.cycle(), 500 * kMiB);
}

void mark(Pacer &pacer, size_t grownMegabytes, size_t liveMegabytes) {
  pacer.noteGrowth(grownMegabytes * kMiB);
  pacer.afterMarking(liveMegabytes * kMiB, liveMegabytes * kMiB / 24, {64 * kGiB, 32 * kGiB, 0});
  if (pacer.prefersPartial()) pacer.makeNextPartial();
}

TEST(Pacer, RemembersARecentPeakButNotADroppedOne) {
  Pacer pacer;
  mark(pacer, 128, 128);
  mark(pacer, 0, 64);
  EXPECT_EQ(pacer.recentLiveBytes(), 112 * kMiB);
  mark(pacer, 0, 1);
  EXPECT_EQ(pacer.recentLiveBytes(), 3 * kMiB);
}

TEST(Pacer, MarksPartlyWhileThatFreesMuch) {
  Pacer pacer;
  mark(pacer, 100, 100);
  EXPECT_FALSE(pacer.prefersPartial());
  mark(pacer, 70, 100);
  EXPECT_TRUE(pacer.prefersPartial());
  mark(pacer, 70, 120);
  EXPECT_TRUE(pacer.prefersPartial());
  mark(pacer, 50, 140);  // Over half of the allowance is kept by now.
  EXPECT_FALSE(pacer.prefersPartial());

  mark(pacer, 30, 100);
  EXPECT_TRUE(pacer.prefersPartial());
  mark(pacer, 70, 165);  // It was older objects that died.
  mark(pacer, 10, 100);
  EXPECT_FALSE(pacer.prefersPartial());
}

}  // namespace
}  // namespace tenure
