// The size of a reference, a header and a slot, for the compiler and the runtime alike.

#ifndef TENURE_COLLECTOR_WORD_SIZE_H_
#define TENURE_COLLECTOR_WORD_SIZE_H_

#include <cstdint>

namespace tenure {

inline constexpr uint64_t kWordSize = 8;

// The bits of a word that can be an address. The others may hold a language's tag.
inline constexpr uint64_t kWordAddressBits = 0x0000'ffff'ffff'ffff;

}  // namespace tenure

#endif  // TENURE_COLLECTOR_WORD_SIZE_H_
