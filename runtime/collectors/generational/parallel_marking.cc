#include "runtime/collectors/generational/parallel_marking.h"

#include <sched.h>
#include <unistd.h>

#include <memory>

#include "runtime/collectors/generational/budget.h"
#include "runtime/collectors/generational/mark_worker.h"
#include "runtime/collectors/generational/work_sharing.h"
#include "runtime/platform/helper_thread.h"
#include "runtime/platform/process.h"

namespace tenure {
namespace {

struct Member {
  Member(Team<SharedMemory, Member> &team, Spaces &spaces, bool isCrowded)
      : team(&team), worker(spaces), isCrowded(isCrowded) {
    worker.prepare();
  }

  WorkStack<Word> &items() { return worker.items(); }

  // With more workers than processors, the system would leave some waiting for many batches, each
  // with work that no other can take.
  void scanSome() {
    worker.scan(Budget::kBatch);
    if (isCrowded) sched_yield();
  }

  // A list has no work to share, however long it is.
  static void idle(size_t rounds) { rounds < 256 ? sched_yield() : usleep(100); }

  Team<SharedMemory, Member> *team;
  MarkWorker<true> worker;
  Offer<SharedMemory> offer;
  pthread_t thread = {};
  bool hasThread = false;
  bool isCrowded;
};

void *runMember(void *member) {
  auto &own = *static_cast<Member *>(member);
  own.team->run(own);
  return nullptr;
}

}  // namespace

MarkingShares markInParallel(Spaces &spaces, WorkStack<Word> &items, size_t workers) {
  std::span members(allocateZeroed<Member>(workers), workers);
  Team<SharedMemory, Member> team(members);
  bool isCrowded = workers > availableProcessors();
  for (Member &each : members) std::construct_at(&each, team, spaces, isCrowded);
  members[0].worker.items().swap(items);
  for (Member &each : members.subspan(1))
    each.hasThread = startHelperThread(each.thread, runMember, &each, kWorkerStackSize);
  team.run(members[0]);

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
