// Threads that allocate, share objects, pin and collect at once. It is mostly for TSan.
//
// It plays managed code by hand. That needs no stack table, since one function both enters and
// calls the runtime, and keeps no reference across a call that may collect.

#include <atomic>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "runtime/base/address.h"
#include "runtime/tenure_references.h"
#include "runtime/testing/heap_model.h"

namespace tenure {
namespace {

constexpr size_t kThreads = 6;
constexpr Word kSteps = 4000;

struct Shared {
  const TenureLayout *layout = tenure_make_layout("Cell", "8r", nullptr, nullptr);
  TenureHandle *latest = tenure_new_handle(nullptr);
  std::atomic<size_t> faults;
};

// Word 0 of a cell is a number, and word 1 refers to a cell with the next.
bool isSound(TenureRef reference) {
  auto *cell = static_cast<Word *>(reference);
  return !cell || wordsAt(HeapModel::load(cell + 1))[0] == cell[0] + 1;
}

[[gnu::noinline]] void mutate(Shared &shared) {
  TenureEntry entry;
  Word frame = addressOf(__builtin_frame_address(0));
  tenure_enter(&entry, frame);
  TenureHandle *own = tenure_new_handle(nullptr);
  for (Word step = 0; step < kSteps; ++step) {
    tenure_set_handle(own, tenure_new(shared.layout, 0));
    static_cast<Word *>(tenure_get_handle(own))[0] = step + 1;
    auto *cell = static_cast<Word *>(tenure_new(shared.layout, 0));
    cell[0] = step;
    HeapModel::store(cell + 1, addressOf(tenure_get_handle(own)));
    tenure_set_handle(own, cell);
    tenure_set_handle(shared.latest, cell);
    uint64_t hash = tenure_hash(cell);
    void *pinned = step % 64 == 0 ? tenure_pin(cell) : nullptr;
    TenureRef weak = tenure_new_weak(cell);
    shared.faults += tenure_weak_target(weak) != tenure_get_handle(own);

    if (std::atomic_ref(tenure_thread.stop_requested).load(std::memory_order_relaxed))
      tenure_poll();
    if (step % 500 == 0) tenure_collect();
    shared.faults += pinned && pinned != tenure_get_handle(own);
    if (pinned) {
      tenure_leave();
      tenure_unpin(pinned);
      tenure_free_block(tenure_alloc_block(shared.layout, 0));
      tenure_enter(&entry, frame);
    }
    shared.faults += !isSound(tenure_get_handle(own)) + !isSound(tenure_get_handle(shared.latest)) +
                     (tenure_hash(tenure_get_handle(own)) != hash);
  }
  tenure_free_handle(own);
  tenure_leave();
}

TEST(Threads, SeeWholeObjectsWhileOthersCollect) {
  HeapModel startsTheRuntime({});
  static Shared shared;  // A layout is never freed.
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread &thread : threads) thread = std::jthread(mutate, std::ref(shared));
  threads.clear();
  EXPECT_EQ(shared.faults, 0);
  TenureStatistics statistics;
  tenure_get_statistics(&statistics, sizeof statistics);
  EXPECT_GE(statistics.major_collections, kThreads * kSteps / 500);
}

}  // namespace
}  // namespace tenure
