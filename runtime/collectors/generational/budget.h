// How much marking one pause may do. A step is about the scan of one small object.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BUDGET_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BUDGET_H_

#include <algorithm>
#include <cstdint>

namespace tenure {

struct Budget {
  // The steps between two looks at the clock, or at what other workers need.
  static constexpr int64_t kBatch = 512;

  int64_t nanoseconds = INT64_MAX;
  int64_t steps = INT64_MAX;

  bool isSpent() const { return nanoseconds <= 0 || steps <= 0; }
  int64_t nextBatch() const { return std::min(steps, kBatch); }
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BUDGET_H_
