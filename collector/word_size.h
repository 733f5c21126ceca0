// The size of a reference, a header and a slot, for the compiler and the runtime alike.

#ifndef TENURE_COLLECTOR_WORD_SIZE_H_
#define TENURE_COLLECTOR_WORD_SIZE_H_

#include <cstdint>

namespace tenure {

inline constexpr uint64_t kWordSize = 8;

}  // namespace tenure

#endif  // TENURE_COLLECTOR_WORD_SIZE_H_
