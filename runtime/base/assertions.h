// TENURE_ASSERT, for the runtime's own invariants. A program's mistakes get `fatal` instead.
//
// Assertions are on in unit tests, under sanitizers and in fuzzers, or with --//runtime:assertions.
// Otherwise a condition is compiled but never evaluated, so it must have no side effects.

#ifndef TENURE_RUNTIME_BASE_ASSERTIONS_H_
#define TENURE_RUNTIME_BASE_ASSERTIONS_H_

#include <unistd.h>
#include <cstdio>
#include <cstdlib>

#define TENURE_ASSERT(condition)            \
  (!::tenure::kHasAssertions || (condition) \
       ? void()                             \
       : ::tenure::failAssertion(__FILE__, __LINE__, #condition))

namespace tenure {

#ifdef TENURE_ASSERTIONS
inline constexpr bool kHasAssertions = true;
#else
inline constexpr bool kHasAssertions = false;
#endif

// It aborts, so that no test or fuzzer takes this for one of the runtime's refusals.
[[noreturn, gnu::cold]] inline void failAssertion(const char *file, int line,
                                                  const char *condition) {
  dprintf(STDERR_FILENO, "tenure: %s:%d: assertion failed: %s\n", file, line, condition);
  abort();
}

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_ASSERTIONS_H_
