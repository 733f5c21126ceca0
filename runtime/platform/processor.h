// What depends on the processor: the shape of a frame, spinning, and wide vectors.
//
// Only the moving collectors need it, and they run only on x86-64 and AArch64. contexts.h has the
// registers.

#ifndef TENURE_RUNTIME_PLATFORM_PROCESSOR_H_
#define TENURE_RUNTIME_PLATFORM_PROCESSOR_H_

#include <cstdint>
#include "runtime/base/address.h"

namespace tenure {

#if defined(__x86_64__)

// Lets a function hold 32 bytes in one register, if hasWideVectors().
#define TENURE_WIDE_VECTORS [[gnu::target("avx2")]]
inline bool hasWideVectors() { return __builtin_cpu_supports("avx2"); }

// A return address as it is in a frame, without the signature that it may have there.
inline Word withoutSignature(Word returnAddress) { return returnAddress; }

// For each round of a loop that waits for another thread.
inline void pauseInSpin() { __builtin_ia32_pause(); }

// Asks for a cache line in the state that a write needs. __builtin_prefetch asks only to read it.
inline void prefetchToWrite(const void *address) {
  asm volatile("prefetchw (%0)" : : "r"(address));
}

// Ticks at about the processor's clock rate.
inline uint64_t cycleCount() { return __builtin_ia32_rdtsc(); }

#elif defined(__aarch64__)

#define TENURE_WIDE_VECTORS
inline bool hasWideVectors() { return false; }

// It is xpaclri, which does nothing on a processor with no pointer authentication.
inline Word withoutSignature(Word returnAddress) {
  asm("mov x30, %0\n\thint #7\n\tmov %0, x30" : "+r"(returnAddress) : : "x30");
  return returnAddress;
}

// On most cores `yield` takes no time.
inline void pauseInSpin() { asm volatile("isb"); }

inline void prefetchToWrite(const void *address) { __builtin_prefetch(address, 1); }

// The timer runs at a rate of its own, from 25 MHz to 1 GHz.
inline uint64_t cycleCount() {
  constexpr uint64_t kClockRate = 3'000'000'000;
  uint64_t ticks, rate;
  asm volatile("mrs %0, cntvct_el0\n\tmrs %1, cntfrq_el0" : "=r"(ticks), "=r"(rate));
  return ticks * (kClockRate / rate);
}

#else
#error "Tenure's moving collectors need x86-64 or AArch64; use tenure-boehm"
#endif

// A frame pointer leads to the caller's, and the return address lies above that.
inline Word callerOf(Word frame) { return wordsAt(frame)[0]; }
inline const Word *returnSlotOf(Word frame) { return wordsAt(frame) + 1; }
inline Word returnAddressOf(Word frame) { return withoutSignature(*returnSlotOf(frame)); }

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_PROCESSOR_H_
