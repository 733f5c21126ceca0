// The bins of a segregated free list: one for each small size, then four for each power of two.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SIZE_CLASSES_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SIZE_CLASSES_H_

#include <bit>
#include <cstddef>

namespace tenure {

// The bin that holds a free run of `units`.
constexpr size_t binOf(size_t units) {
  if (units < 32) return units;
  size_t power = std::bit_width(units) - 1;
  return 32 + 4 * (power - 5) + (units >> (power - 2)) % 4;
}

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_SIZE_CLASSES_H_
