// Words, address ranges and virtual memory.

#ifndef TENURE_RUNTIME_PLATFORM_MEMORY_H_
#define TENURE_RUNTIME_PLATFORM_MEMORY_H_

#include <cstddef>
#include <cstdint>

namespace tenure {

// An address, or the contents of a slot.
using Word = uintptr_t;

inline constexpr size_t kWordSize = sizeof(Word);
inline constexpr size_t kKiB = 1024;
inline constexpr size_t kMiB = 1024 * kKiB;
inline constexpr size_t kGiB = 1024 * kMiB;
inline constexpr size_t kHugePageSize = 2 * kMiB;

// The system's. It divides kHugePageSize.
size_t pageSize();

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

enum class Access { kNone, kReadWrite };

// Reserves zeroed address space, aligned to a huge page. It takes memory only once it is touched.
// The result is empty if the system refuses.
Range tryReserve(size_t size, Access access);
bool canReserve(size_t size, Access access);

// A zeroed side table that takes memory only where it is touched.
void *reserveTable(size_t size);

template <typename T>
T *reserveArray(size_t count) {
  return static_cast<T *>(reserveTable(count * sizeof(T)));
}

// Zeroes a part of one. A large part goes back to the system.
void clearTable(Range range);

// calloc, for the runtime's own records. It ends the program if that fails.
void *allocateZeroed(size_t size);

template <typename T>
T *allocateZeroed(size_t count = 1) {
  return static_cast<T *>(allocateZeroed(count * sizeof(T)));
}

// Zeroes `range`, and returns the whole pages in it to the system.
void discardPages(Range range);

// These take whole pages.
void preferHugePages(Range range);
void allowAccess(Range range);
void discardAndForbid(Range range);

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_MEMORY_H_
