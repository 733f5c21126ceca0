// The stretches in which a thread holds one of the runtime's locks, or waits for it.
//
// A signal handler may leave by longjmp, and the lock would then be held for good. So most signals
// are put off until the section ends. A stack overflow cannot be, and is made to happen before the
// section begins.

#ifndef TENURE_RUNTIME_BASE_CRITICAL_SECTION_H_
#define TENURE_RUNTIME_BASE_CRITICAL_SECTION_H_

#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include "runtime/base/assertions.h"

namespace tenure {

class CriticalSection {
 public:
  // They nest.
  static void enter() {
    if (room_.load(std::memory_order_relaxed) != 0 && depth_ == 0) [[unlikely]] {
      probeStack();
    }
    ++depth_;
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  static void leave() {
    TENURE_ASSERT(isActive());
    std::atomic_signal_fence(std::memory_order_seq_cst);
    --depth_;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (blocked_.load(std::memory_order_relaxed) != 0 && depth_ == 0) [[unlikely]] {
      unblockSignals();
    }
  }

  static bool isActive() { return depth_ != 0; }

  // For a handler that has blocked its own signal.
  static void unblockAtEnd(int signal) { blocked_ |= uint64_t{1} << (signal - 1); }

  // With that action the program may recover from a stack overflow, so each section then makes sure
  // of `room` bytes. Otherwise a small stack need have none to spare.
  static void expectOverflowsIfHandled(int signal, const struct sigaction &action, size_t room) {
    if (signal == SIGSEGV && (action.sa_flags & SA_ONSTACK)) room_ = room;
  }

 private:
  static void probeStack();
  static void unblockSignals();

  static inline std::atomic<size_t> room_ = 0;
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local unsigned depth_ = 0;
  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local std::atomic<uint64_t> blocked_ = 0;
};

// A section for a call into a library that has locks of its own.
struct ScopedCriticalSection {
  ScopedCriticalSection() { CriticalSection::enter(); }
  ScopedCriticalSection(const ScopedCriticalSection &) = delete;
  ~ScopedCriticalSection() { CriticalSection::leave(); }
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_CRITICAL_SECTION_H_
