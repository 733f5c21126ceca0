// How workers steal from each other, and how they know that all is done.
//
// Each worker has a stack of its own, and keeps some of its oldest items on offer, where any worker
// may take them. In a tree those are the largest pieces of work.
//
// A worker is *active* while it may hold work. It stops being so only after it has found its stack
// and its offer empty, and becomes so again before it takes another's offer. So every item belongs
// to an active worker, and a count of zero means that none is left. The count needs no ordering: a
// worker that saw zero too soon would only leave the rest to the one that has it.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WORK_SHARING_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WORK_SHARING_H_

#include <algorithm>
#include <span>

#include "runtime/base/address.h"
#include "runtime/platform/shared_memory.h"

namespace tenure {

template <typename Memory, size_t kCapacity = 128>
class Offer {
 public:
  // Only the owner calls this.
  template <typename Stack>
  void fillIfEmpty(Stack &items) {
    size_t count = std::min(items.size() / 2, kCapacity);
    if (count == 0 || state_.load(std::memory_order_acquire) != kEmpty) return;
    // A long stack is not worth moving down.
    Word *first = items.size() <= 64 * count ? items.begin() : items.end() - 2 * count;
    // Every other item, since each may be twice the work of the next.
    for (size_t index = 0; index < count; ++index) {
      items_[index] = first[2 * index];
      first[index] = first[2 * index + 1];
    }
    items.truncate(std::copy(first + 2 * count, items.end(), first + count));
    count_ = count;
    state_.store(kFull, std::memory_order_release);
  }

  bool looksFull() const { return state_.load(std::memory_order_relaxed) == kFull; }

  template <typename Stack>
  bool tryToTake(Stack &items) {
    int expected = kFull;
    if (!state_.compare_exchange_strong(expected, kBeingTaken, std::memory_order_acquire))
      return false;
    for (size_t index = 0, count = count_; index < count; ++index) items.push(items_[index]);
    state_.store(kEmpty, std::memory_order_release);
    return true;
  }

 private:
  enum : int { kEmpty, kFull, kBeingTaken };

  Memory::template Atomic<int> state_ = kEmpty;
  Memory::template Plain<size_t> count_ = 0;
  Memory::template Plain<Word> items_[kCapacity];
};

// A Member has an `offer`, a stack `items()`, `scanSome()` for when that has any, and
// `idle(size_t rounds)`. The first starts out active.
template <typename Memory, typename Member>
class Team {
 public:
  explicit Team(std::span<Member> members) : members_(members) {}

  // Each member's thread calls this. It returns once no work is left.
  void run(Member &own) {
    size_t victim = &own - members_.data();
    if (victim == 0) work(own);
    for (size_t failures = 0; active_.load(std::memory_order_relaxed) != 0; ++failures) {
      victim = (victim + 1) % members_.size();
      if (members_[victim].offer.looksFull()) {
        active_.fetch_add(1, std::memory_order_relaxed);
        members_[victim].offer.tryToTake(own.items());
        work(own);
        failures = 0;
      } else if (failures % members_.size() == members_.size() - 1) {
        own.idle(failures / members_.size());
      }
    }
  }

 private:
  void work(Member &own) {
    while (!own.items().empty() || own.offer.tryToTake(own.items())) {
      own.scanSome();
      own.offer.fillIfEmpty(own.items());
    }
    active_.fetch_sub(1, std::memory_order_relaxed);
  }

  std::span<Member> members_;
  Memory::template Atomic<size_t> active_ = 1;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WORK_SHARING_H_
