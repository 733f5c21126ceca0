// The loads, stores and fences by which a thread is stopped. safepoints.h has the protocol.
//
// `Thread` is a TenureThread, and `Owner` is a Mutator. The thunk of a native call has its own copy
// of leave and mustParkOnReturn.

#ifndef TENURE_RUNTIME_THREADS_SAFEPOINTS_HANDSHAKE_H_
#define TENURE_RUNTIME_THREADS_SAFEPOINTS_HANDSHAKE_H_

#include <algorithm>

#include "runtime/base/address.h"
#include "runtime/platform/shared_memory.h"

namespace tenure {

template <typename Memory>
struct BasicHandshake {
  // These two show the collector all that the thread has done to the heap.
  template <typename Thread>
  static void leave(Thread &thread, Word exitFrame) {
    Memory::atomic(thread.exit_frame).store(exitFrame, std::memory_order_release);
  }
  template <typename Thread>
  static Word exitFrameOf(Thread &thread) {
    return Memory::atomic(thread.exit_frame).load(std::memory_order_acquire);
  }

  // These two show the thread all that a collection has done, even if it never waits for the lock.
  template <typename Thread>
  static void setRequest(Thread &thread, bool isRequested) {
    Memory::atomic(thread.stop_requested).store(isRequested, std::memory_order_release);
  }
  template <typename Thread>
  static bool mustParkOnReturn(Thread &thread) {
    Memory::atomic(thread.exit_frame).store(0, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return Memory::atomic(thread.stop_requested).load(std::memory_order_acquire) != 0;
  }

  // These two keep the collector from reading an older exit frame than the one that a waiting
  // thread has set.
  template <typename Owner>
  static void announceWait(Owner &owner) {
    owner.waitsForLock.store(true, std::memory_order_release);
  }
  template <typename Owner>
  static bool waitsForLock(Owner &owner) {
    return owner.waitsForLock.load(std::memory_order_acquire);
  }

  // After the requests. From now on, an exit frame that is not zero is that of a stopped thread.
  template <typename Owners, typename IsHeld>
  static void publishRequests(const Owners &owners, IsHeld &&isHeld) {
    if (!std::ranges::all_of(owners, isHeld)) Memory::fenceAllThreads();
  }
};

using Handshake = BasicHandshake<SharedMemory>;

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_SAFEPOINTS_HANDSHAKE_H_
