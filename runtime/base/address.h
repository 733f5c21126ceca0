// Words, addresses and address ranges.

#ifndef TENURE_RUNTIME_BASE_ADDRESS_H_
#define TENURE_RUNTIME_BASE_ADDRESS_H_

#include <cstddef>
#include <cstdint>

#include "collector/word_size.h"

namespace tenure {

// An address, or the contents of a slot.
using Word = uintptr_t;
static_assert(sizeof(Word) == kWordSize);

inline constexpr size_t kKiB = 1024;
inline constexpr size_t kMiB = 1024 * kKiB;
inline constexpr size_t kGiB = 1024 * kMiB;

constexpr Word alignDown(Word value, size_t alignment) { return value & ~(alignment - 1); }
constexpr Word alignUp(Word value, size_t alignment) {
  return alignDown(value + alignment - 1, alignment);
}

inline Word *wordsAt(Word address) { return reinterpret_cast<Word *>(address); }
inline Word addressOf(const void *pointer) { return reinterpret_cast<Word>(pointer); }

struct Range {
  Word start = 0;
  size_t size = 0;

  static Range between(Word start, Word end) { return {start, end - start}; }
  Word end() const { return start + size; }
  bool contains(Word address) const { return address - start < size; }
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_ADDRESS_H_
