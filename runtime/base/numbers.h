// Reading counts and sizes.

#ifndef TENURE_RUNTIME_BASE_NUMBERS_H_
#define TENURE_RUNTIME_BASE_NUMBERS_H_

#include <cstdint>
#include <optional>

namespace tenure {

// Decimal digits.
std::optional<uint64_t> parseCount(const char *text);

// Decimal digits, then optionally K, M, G or T in either case, then optionally B or iB.
std::optional<uint64_t> parseSize(const char *text);

// Decimal digits, then us, ms or s. Gives nanoseconds.
std::optional<uint64_t> parseTime(const char *text);

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_NUMBERS_H_
