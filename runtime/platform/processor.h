// What depends on the processor: the shape of a frame, spinning, and wide vectors.
//
// Only the moving collectors need it, and they run only on x86-64. contexts.h has the registers.

#ifndef TENURE_RUNTIME_PLATFORM_PROCESSOR_H_
#define TENURE_RUNTIME_PLATFORM_PROCESSOR_H_

#include <cstdint>
#include "runtime/base/address.h"

#ifndef __x86_64__
#error "Tenure's moving collectors need x86-64; use tenure-boehm"
#endif

// Lets a function hold 32 bytes in one register.
#define TENURE_WIDE_VECTORS [[gnu::target("avx2")]]

namespace tenure {

// A frame pointer leads to the caller's, and the return address lies above that.
inline Word callerOf(Word frame) { return wordsAt(frame)[0]; }
inline const Word *returnSlotOf(Word frame) { return wordsAt(frame) + 1; }
inline Word returnAddressOf(Word frame) { return *returnSlotOf(frame); }

// Ticks at about the processor's clock rate.
inline uint64_t cycleCount() { return __builtin_ia32_rdtsc(); }

// For each round of a loop that waits for another thread.
inline void pauseInSpin() { __builtin_ia32_pause(); }

// Asks for a cache line in the state that a write needs. __builtin_prefetch asks only to read it.
inline void prefetchToWrite(const void *address) {
  asm volatile("prefetchw (%0)" : : "r"(address));
}

// Whether a function that is marked TENURE_WIDE_VECTORS may run.
inline bool hasWideVectors() { return __builtin_cpu_supports("avx2"); }

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_PROCESSOR_H_
