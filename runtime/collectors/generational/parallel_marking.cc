// Each worker has a stack of its own, and keeps some of its oldest items on offer, where any worker
// may take them. In a tree those are the largest pieces of work.
//
// Termination: `active_` counts the workers that may hold work. A worker leaves the count only
// after it has found its stack and its offer empty, and joins it again before it takes another's
// offer. So every item belongs to a counted worker, and a count of zero means that none is left.

#include "runtime/collectors/generational/parallel_marking.h"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <memory>

#include "runtime/collectors/generational/budget.h"
#include "runtime/collectors/generational/mark_worker.h"
#include "runtime/platform/helper_thread.h"

namespace tenure {
namespace {

constexpr size_t kStackSize = 256 * kKiB;  // It holds the program's thread-locals too.

class Offer {
 public:
  // Only the owner calls these two.
  bool isEmpty() const { return state_.load(std::memory_order_acquire) == kEmpty; }
  void fill(WorkStack<Word> &items) {
    count_ = std::min(items.size() / 2, std::size(items_));
    if (count_ == 0) return;
    // A long stack is not worth moving down.
    Word *first = items.size() <= 64 * count_ ? items.begin() : items.end() - 2 * count_;
    // Every other item, since each may be twice the work of the next.
    for (size_t index = 0; index < count_; ++index) {
      items_[index] = first[2 * index];
      first[index] = first[2 * index + 1];
    }
    items.truncate(std::copy(first + 2 * count_, items.end(), first + count_));
    state_.store(kFull, std::memory_order_release);
  }

  bool isFull() const { return state_.load(std::memory_order_relaxed) == kFull; }
  bool tryToTake(WorkStack<Word> &items) {
    State expected = kFull;
    if (!state_.compare_exchange_strong(expected, kBeingTaken, std::memory_order_acq_rel))
      return false;
    for (Word item : std::span(items_, count_)) items.push(item);
    state_.store(kEmpty, std::memory_order_release);
    return true;
  }

 private:
  enum State { kEmpty, kFull, kBeingTaken };

  std::atomic<State> state_ = kEmpty;
  size_t count_ = 0;
  Word items_[128];
};

class Team;

struct Member {
  Member(Team &team, Spaces &spaces) : team(&team), worker(spaces) { worker.prepare(); }

  Team *team;
  MarkWorker<true> worker;
  Offer offer;
  pthread_t thread = {};
  bool hasThread = false;
};

class Team {
 public:
  explicit Team(std::span<Member> members) : members_(members) {}

  // For one that is counted.
  void work(Member &own) {
    while (!own.worker.isDry() || own.offer.tryToTake(own.worker.items())) {
      own.worker.scan(Budget::kBatch);
      if (own.offer.isEmpty()) own.offer.fill(own.worker.items());
    }
    active_.fetch_sub(1);
  }

  // For one that is not.
  void help(Member &own) {
    size_t victim = &own - members_.data();
    for (size_t failures = 0; active_.load() != 0; ++failures) {
      victim = (victim + 1) % members_.size();
      if (members_[victim].offer.isFull()) {
        active_.fetch_add(1);
        members_[victim].offer.tryToTake(own.worker.items());
        work(own);
        failures = 0;
      } else if (failures % members_.size() == members_.size() - 1) {
        // A list has no work to share, however long it is.
        failures < 256 * members_.size() ? sched_yield() : usleep(100);
      }
    }
  }

 private:
  std::span<Member> members_;
  std::atomic<size_t> active_ = 1;
};

void *runMember(void *member) {
  auto &own = *static_cast<Member *>(member);
  own.team->help(own);
  return nullptr;
}

}  // namespace

MarkingShares markInParallel(Spaces &spaces, WorkStack<Word> &items, size_t workers) {
  std::span members(allocateZeroed<Member>(workers), workers);
  Team team(members);
  for (Member &each : members) std::construct_at(&each, team, spaces);
  members[0].worker.items().swap(items);
  for (Member &each : members.subspan(1))
    each.hasThread = startHelperThread(each.thread, runMember, &each, kStackSize);
  team.work(members[0]);
  team.help(members[0]);

  for (Member &each : members) {
    if (each.hasThread) joinHelperThread(each.thread);
  }
  MarkingShares shares = {};
  for (Member &each : members) {
    shares.allBytes += each.worker.markedBytes;
    shares.allSteps += each.worker.stepsTaken;
    // One that took back objects which others then scanned may have counted less than nothing.
    if (static_cast<int64_t>(each.worker.markedBytes) > 0)
      shares.busiestBytes = std::max(shares.busiestBytes, each.worker.markedBytes);
    each.worker.finish();
  }
  free(members.data());
  return shares;
}

}  // namespace tenure
