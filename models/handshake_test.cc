// A collector stops a thread that goes in and out of native code, and polls. Each then has the heap
// to itself: Relacy finds no race on it.

#include "runtime/threads/safepoints/handshake.h"

#include "models/checker.h"

namespace tenure::models {
namespace {

using Steps = BasicHandshake<CheckedMemory>;

constexpr Word kInNativeCall = 16, kAtPoll = 32;

struct Thread {
  // NOLINTBEGIN(readability-identifier-naming): as in TenureThread.
  CheckedMemory::Atomic<Word> exit_frame = kInNativeCall;
  CheckedMemory::Atomic<Word> stop_requested = 0;
  // NOLINTEND(readability-identifier-naming)
  CheckedMemory::Atomic<bool> waitsForLock = false;
};

struct Model : rl::test_suite<Model, 2> {
  void thread(unsigned index) { index == 0 ? runProgram() : collect(); }

  void runProgram() {
    for (int call = 0; call < 2; ++call) {
      if (Steps::mustParkOnReturn(program)) waitForLock(kInNativeCall);
      heap = heap + 1;
      if (program.stop_requested.load(std::memory_order_relaxed)) waitForLock(kAtPoll);
      heap = heap + 1;
      topFrame = kInNativeCall;
      Steps::leave(program, kInNativeCall);
    }
  }

  // As Safepoints::lockWorld does.
  void waitForLock(Word frame) {
    if (frame == kAtPoll) topFrame = frame;
    Steps::leave(program, frame);
    Steps::announceWait(program);
    world.lock($);
    program.waitsForLock.store(false, std::memory_order_relaxed);
    program.exit_frame.store(0, std::memory_order_relaxed);
    world.unlock($);
  }

  // As StoppedWorld does.
  void collect() {
    for (int collection = 0; collection < 2; ++collection) {
      world.lock($);
      Steps::setRequest(program, true);
      Steps::publishRequests(std::array{&program},
                             [](Thread *each) { return Steps::waitsForLock(*each); });
      Word frame;
      while ((frame = Steps::exitFrameOf(program)) == 0) rl::yield(1, $);
      RL_ASSERT(frame == topFrame);
      heap = 0;
      Steps::setRequest(program, false);
      world.unlock($);
    }
  }

  Thread program;
  rl::mutex world;
  CheckedMemory::Plain<int> heap;
  CheckedMemory::Plain<Word> topFrame = kInNativeCall;
};

}  // namespace
}  // namespace tenure::models

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test.
int main() { return tenure::models::check<tenure::models::Model>(7); }
