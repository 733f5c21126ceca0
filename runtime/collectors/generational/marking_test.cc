// Major collections of the whole collector: in slices, and by many workers.

#include <sys/wait.h>
#include <unistd.h>

#include "gtest/gtest.h"
#include "runtime/base/address_map.h"
#include "runtime/collectors/generational/stepping.h"
#include "runtime/references/purge.h"
#include "runtime/references/tables.h"
#include "runtime/tenure_references.h"
#include "runtime/testing/heap_model.h"

namespace tenure {
namespace {

class Marking : public testing::Test {
 protected:
  enum Root { kHolder, kSource, kList, kScratch, kRootCount };

  static HeapModel &model() {
    static auto &only = *new HeapModel({.rootCount = kRootCount});
    return only;
  }
  static Word &root(size_t index) { return model().rootAt(index); }
  static Word *slotOf(size_t index, size_t slot = 0) { return wordsAt(root(index)) + 1 + slot; }

  static const TenureLayout *pairLayout() {
    static const TenureLayout *layout = tenure_make_layout("pair", "8rr", nullptr, nullptr);
    return layout;
  }

  static TenureStatistics statistics() {
    TenureStatistics now;
    tenure_get_statistics(&now, sizeof now);
    return now;
  }

  // Puts new pairs in front of the list in a root.
  static void prepend(size_t index, size_t count) {
    for (size_t number = 0; number < count; ++number) {
      auto *pair = static_cast<Word *>(tenure_new(pairLayout(), 0));
      pair[0] = number;
      pair[1] = std::exchange(root(index), addressOf(pair));
    }
  }

  static Word *endOfList() {
    Word *pair = wordsAt(root(kList));
    while (pair[1] != 0) pair = wordsAt(pair[1]);
    return pair;
  }

  // Leaves the holder scanned, and a pair with the number 7 where marking has yet to come.
  static void scanHolderOnly(size_t holderSlots) {
    prepend(kList, 2000);
    prepend(kScratch, 1);
    wordsAt(root(kScratch))[0] = 7;
    HeapModel::store(endOfList() + 2, std::exchange(root(kScratch), 0));
    model().allocateArray(kHolder, holderSlots);
    tenure_collect();
    stepMarking(1);
    stepMarking(holderSlots / 4 + 100);
    ASSERT_TRUE(hasMarks());
  }

  static void finish() {
    while (hasMarks()) stepMarking(100);
  }

  static void finishOne() {
    for (uint64_t before = statistics().major_collections;
         statistics().major_collections == before;)
      stepMarking(100);
  }

  void SetUp() override { model(); }

  void TearDown() override {
    for (size_t index = 0; index < kRootCount; ++index) root(index) = 0;
    tenure_collect();
  }
};

TEST_F(Marking, FindsWhatMovesIntoAScannedObject) {
  for (size_t slots : {1, 2000}) {
    for (bool isCopy : {false, true}) {
      scanHolderOnly(slots);
      Word *from = endOfList() + 2;
      isCopy ? tenure_copy(slotOf(kHolder), from, kWordSize)
             : HeapModel::store(slotOf(kHolder), *from);
      *from = 0;
      TenureHandle *weak = tenure_new_weak_handle(wordsAt(*slotOf(kHolder)));
      finish();
      EXPECT_EQ(addressOf(tenure_get_handle(weak)), *slotOf(kHolder));
      EXPECT_EQ(wordsAt(*slotOf(kHolder))[0], 7);
      tenure_free_handle(weak);
      TearDown();
    }
  }
}

TEST_F(Marking, KeepsAWeakTargetThatIsReadMeanwhile) {
  scanHolderOnly(1);
  TenureHandle *weak = tenure_new_weak_handle(wordsAt(std::exchange(endOfList()[2], 0)));
  stepMarking(100);
  root(kSource) = addressOf(tenure_get_handle(weak));
  finish();
  EXPECT_EQ(addressOf(tenure_get_handle(weak)), root(kSource));
  EXPECT_EQ(wordsAt(root(kSource))[0], 7);
  tenure_free_handle(weak);
}

TEST_F(Marking, GivesWayToACollectionThatFreesAll) {
  scanHolderOnly(1);
  TenureHandle *weak = tenure_new_weak_handle(wordsAt(std::exchange(root(kHolder), 0)));
  tenure_collect();
  EXPECT_FALSE(hasMarks());
  EXPECT_EQ(tenure_get_handle(weak), nullptr);
  tenure_free_handle(weak);
}

TEST_F(Marking, FreesOnlyNewerObjectsWhenPartial) {
  model().allocateArray(kHolder, 1);
  prepend(kSource, 1);
  do {
    finishOne();
  } while (!hasMarks());
  TenureHandle *marked = tenure_new_weak_handle(wordsAt(std::exchange(root(kSource), 0)));
  auto newOld = [] { return addressOf(tenure_new_fixed(pairLayout(), 0)); };
  TenureHandle *dead = tenure_new_weak_handle(wordsAt(newOld()));
  Word stored = newOld();
  HeapModel::store(slotOf(kHolder), stored);
  TenureHandle *live = tenure_new_weak_handle(wordsAt(stored));
  finishOne();
  EXPECT_NE(tenure_get_handle(marked), nullptr);
  EXPECT_EQ(tenure_get_handle(dead), nullptr);
  EXPECT_EQ(addressOf(tenure_get_handle(live)), stored);
  for (TenureHandle *handle : {marked, dead, live}) tenure_free_handle(handle);
}

// Stepped markings take turns, and those that move nothing leave a purge.
TEST_F(Marking, HidesTheDeadUntilTheTablesArePurged) {
  int purges = 0;
  for (int round = 0; round < 8; ++round) {
    prepend(kSource, 1);
    prepend(kScratch, 1);
    uint64_t hash = tenure_hash(wordsAt(root(kSource)));
    tenure_hash(wordsAt(root(kScratch)));
    root(kHolder) = addressOf(tenure_new_weak(wordsAt(root(kScratch))));
    root(kList) = addressOf(tenure_new_weak(wordsAt(root(kSource))));
    TenureHandle *dead = tenure_new_weak_handle(wordsAt(root(kScratch)));
    tenure_collect();
    root(kScratch) = 0;
    finishOne();
    purges += isPurging();
    for (bool hasEnded : {false, true}) {
      if (hasEnded) stepMarking(1);
      EXPECT_EQ(tenure_weak_target(wordsAt(root(kHolder))), nullptr);
      EXPECT_EQ(tenure_get_handle(dead), nullptr);
      EXPECT_EQ(addressOf(tenure_weak_target(wordsAt(root(kList)))), root(kSource));
      EXPECT_EQ(tenure_hash(wordsAt(root(kSource))), hash);
    }
    EXPECT_EQ(hashCount(), 1);
    tenure_free_handle(dead);
    root(kSource) = 0;
  }
  EXPECT_GT(purges, 0);
}

TEST_F(Marking, FindsWhatMovesIntoAHandleThatItHasPassed) {
  prepend(kList, 2000);
  prepend(kScratch, 1);
  TenureHandle *list = tenure_new_handle(wordsAt(std::exchange(root(kList), 0)));
  TenureHandle *weak = tenure_new_weak_handle(wordsAt(root(kScratch)));
  TenureHandle *strong = tenure_new_handle(nullptr);
  tenure_collect();
  root(kScratch) = 0;
  do {
    stepMarking(10);
  } while (hasHandlesToTrace());
  tenure_set_handle(strong, tenure_get_handle(weak));
  finish();
  EXPECT_NE(tenure_get_handle(weak), nullptr);
  for (TenureHandle *handle : {list, weak, strong}) tenure_free_handle(handle);
}

TEST_F(Marking, ClearsEphemeronsInThePauseThatQueuesFinalizers) {
  prepend(kList, 2000);
  prepend(kScratch, 1);
  root(kHolder) = addressOf(tenure_new_ephemeron(wordsAt(root(kScratch)), nullptr));
  tenure_add_finalizer(wordsAt(root(kList)), [](TenureRef, void *) {}, nullptr);
  tenure_collect();
  root(kList) = root(kScratch) = 0;
  while (tenure_run_finalizers() == 0) stepMarking(10);
  EXPECT_EQ(tenure_weak_target(wordsAt(root(kHolder))), nullptr);
}

TEST_F(Marking, EndsInAThreadThatOnlyStores) {
  scanHolderOnly(1);
  for (int left = 4'000'000; left != 0 && hasMarks(); --left) {
    HeapModel::store(slotOf(kHolder), root(kHolder));
    if (tenure_thread.stop_requested) tenure_poll();
  }
  EXPECT_FALSE(hasMarks());
}

TEST_F(Marking, EndsThoughEachPauseBringsMoreWorkThanItDoes) {
  stepMarking(1);
  for (int pause = 0; pause < 10'000 && (pause == 0 || hasMarks()); ++pause) {
    prepend(kList, 3);
    stepMarking(4);
  }
  EXPECT_FALSE(hasMarks());
}

TEST_F(Marking, IsCheckedByVerify) {
  auto loseOld = [] {
    scanHolderOnly(1);
    *slotOf(kHolder) = std::exchange(endOfList()[2], 0);
    finish();
  };
  EXPECT_EXIT(loseOld(), testing::ExitedWithCode(1),
              "offset 8 of a array refers to a pair, which marking has not found");
  auto loseYoung = [] {
    model().allocateArray(kHolder, 1);
    tenure_collect();
    prepend(kScratch, 1);
    *slotOf(kHolder) = root(kScratch);
    tenure_collect();
  };
  EXPECT_EXIT(loseYoung(), testing::ExitedWithCode(1), "the slot is not remembered");
}

// Lists change places between an array and the pairs of other lists, while a thread marks.
TEST_F(Marking, LosesNothingBesideTheProgram) {
  constexpr size_t kLists = 40'000, kLength = 32;
  model().allocateArray(kHolder, kLists);
  for (size_t list = 0; list < kLists; ++list) {
    prepend(kList, kLength);
    HeapModel::store(slotOf(kHolder, list), std::exchange(root(kList), 0));
  }
  auto swapRests = [](size_t one, size_t other) {
    Word *left = wordsAt(*slotOf(kHolder, one)), *right = wordsAt(*slotOf(kHolder, other));
    Word rest = left[1];
    HeapModel::store(left + 1, right[1]);
    HeapModel::store(right + 1, rest);
    HeapModel::store(slotOf(kHolder, one), addressOf(right));
    HeapModel::store(slotOf(kHolder, other), addressOf(left));
  };
  auto countPairs = [] {
    size_t count = 0;
    for (Word list : std::span(slotOf(kHolder), kLists)) {
      for (; list != 0; list = wordsAt(list)[1]) ++count;
    }
    return count;
  };

  const TenureStatistics before = statistics();
  bool hasForked = false;
  for (size_t step = 1; statistics().major_collections < before.major_collections + 3; ++step) {
    for (size_t swap = 0; swap < 8; ++swap)
      swapRests(scramble(16 * step + swap) % kLists, scramble(16 * step + swap + 8) % kLists);
    prepend(kList, kLength);
    HeapModel::store(slotOf(kHolder, step % kLists), std::exchange(root(kList), 0));
    if (statistics().background_marked_bytes == before.background_marked_bytes ||
        std::exchange(hasForked, true)) {
      continue;
    }
    // A child has no such thread, and goes on with the marking.
    if (fork() == 0) {
      finish();
      _exit(countPairs() == kLists * kLength ? 0 : 1);
    }
    int status = -1;
    wait(&status);
    EXPECT_EQ(status, 0);
  }
  EXPECT_TRUE(hasForked);
  EXPECT_EQ(countPairs(), kLists * kLength);
}

// The thread puts off each large array that it finds, and here soon has nothing else to do.
TEST_F(Marking, GivesWayToAFullCollectionWhileAThreadMarks) {
  constexpr size_t kArrays = 5000, kSlots = 1000;
  for (size_t array = 0; array < kArrays; ++array) {
    model().allocateArray(kScratch, kSlots);
    HeapModel::store(slotOf(kScratch), root(kList));
    root(kList) = std::exchange(root(kScratch), 0);
  }
  tenure_collect();
  const TenureStatistics before = statistics();
  while (statistics().background_marked_bytes == before.background_marked_bytes)
    model().allocateArray(kScratch, 40'000);
  root(kScratch) = 0;
  usleep(20'000);
  tenure_collect();
  EXPECT_EQ(statistics().live_bytes, before.live_bytes);
}

// Each object is in two lists, so workers meet.
TEST_F(Marking, CountsEachObjectOnceAmongManyWorkers) {
  constexpr size_t kLists = 20'000, kLength = 56;
  model().allocateArray(kHolder, kLists);
  for (size_t list = 0; list < kLists; ++list) {
    prepend(kList, kLength);
    Word *other = list == 0 ? nullptr : wordsAt(*slotOf(kHolder, list / 2));
    for (Word *pair = wordsAt(root(kList)); pair && other; pair = wordsAt(pair[1])) {
      HeapModel::store(pair + 2, addressOf(other));
      other = wordsAt(other[1]);
    }
    HeapModel::store(slotOf(kHolder, list), std::exchange(root(kList), 0));
  }
  for (int round = 0; round < 2; ++round) {
    uint64_t before = statistics().parallel_marked_bytes;
    tenure_collect();
    EXPECT_EQ(statistics().live_bytes, 32 * kLists * kLength + 24 + 8 * kLists);
    EXPECT_GT(statistics().parallel_marked_bytes - before, 30 * kLists * kLength);
  }
}

}  // namespace
}  // namespace tenure
