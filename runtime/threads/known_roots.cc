#include "runtime/threads/known_roots.h"

#include <atomic>
#include <span>

[[gnu::tls_model(
    "initial-exec")]] __thread TenureRange tenure_known_roots[TENURE_KNOWN_ROOT_RANGES];

namespace tenure {

void rememberRange(TenureRange &known, Range range) {
  std::atomic_ref(known.start).store(range.start, std::memory_order_relaxed);
  std::atomic_ref(known.size).store(range.size, std::memory_order_relaxed);
}

void forgetRanges(TenureRange *known) {
  for (TenureRange &range : std::span(known, TENURE_KNOWN_ROOT_RANGES)) {
    std::atomic_ref(range.size).store(0, std::memory_order_relaxed);
  }
}

}  // namespace tenure
