#include "runtime/base/critical_section.h"

#include <csignal>

#include "runtime/base/address.h"
#include "runtime/base/keep_errno.h"

namespace tenure {

// It only reads, since a stack with no guard page may have other data below it.
[[gnu::noinline, gnu::no_sanitize_address]] void CriticalSection::probeStack() {
  constexpr size_t kStep = 2 * kKiB;
  size_t room = room_.load(std::memory_order_relaxed);
  const volatile char *bytes = static_cast<char *>(__builtin_alloca(room));
  asm("" : "+r"(bytes) : : "memory");
  for (size_t offset = room; offset != 0;) static_cast<void>(bytes[offset -= kStep]);
}

void CriticalSection::unblockSignals() {
  KeepErrno keepErrno;
  sigset_t signals;
  sigemptyset(&signals);
  for (uint64_t bits = blocked_.exchange(0); bits != 0; bits &= bits - 1) {
    sigaddset(&signals, __builtin_ctzll(bits) + 1);
  }
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
}

}  // namespace tenure
