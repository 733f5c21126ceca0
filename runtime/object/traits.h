// What the program's modules have said of its values: their tagging, and the traits that
// collector/abi.h lists.

#ifndef TENURE_RUNTIME_OBJECT_TRAITS_H_
#define TENURE_RUNTIME_OBJECT_TRAITS_H_

#include <atomic>

#include "collector/abi.h"

namespace tenure {
namespace detail {
inline constinit std::atomic<uint32_t> traits;
inline constinit TenureTagging tagging = {};
}  // namespace detail

// All images agree on it, and the first sets it.
inline void setTagging(const TenureTagging &tagging) { detail::tagging = tagging; }
inline const TenureTagging &tagging() { return detail::tagging; }

// A trait comes before the code that needs it runs, and stays. A collection reads them with the
// world stopped, which orders it after that code.
inline void addTraits(uint32_t traits) {
  detail::traits.fetch_or(traits, std::memory_order_relaxed);
}

// Whether the program has any of `traits`.
inline bool hasTrait(uint32_t traits) {
  return detail::traits.load(std::memory_order_relaxed) & traits;
}

// Whether a word in the heap may keep an object in place.
inline bool hasAmbiguousSlots() {
  return hasTrait(TENURE_TRAIT_AMBIGUOUS | TENURE_TRAIT_TORN_VARIANTS | TENURE_TRAIT_INTERIOR);
}

}  // namespace tenure

#endif  // TENURE_RUNTIME_OBJECT_TRAITS_H_
