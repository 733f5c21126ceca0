// How an integer becomes an immediate of a given collector.

#ifndef TENURE_TRANSFORMS_IR_IMMEDIATES_H_
#define TENURE_TRANSFORMS_IR_IMMEDIATES_H_

#include <bit>
#include <optional>

#include "collector/abi.h"

namespace tenure {

// The immediate for x is `x << shift | mark`.
struct IntegerEncoding {
  unsigned shift;
  uint64_t mark;
};

// There is one if immediates are told by their low three bits alone.
inline std::optional<IntegerEncoding> integerEncoding(const TenureTagging &tagging) {
  uint64_t mask = tagging.immediate_mask;
  if (mask == 0 || mask > 7) return std::nullopt;
  // Where an immediate is whatever differs from a pattern, an integer differs in its lowest bit.
  uint64_t flipped = tagging.immediate_negated ? mask & -mask : 0;
  return IntegerEncoding{static_cast<unsigned>(std::bit_width(mask)),
                         tagging.immediate_value ^ flipped};
}

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_IMMEDIATES_H_
