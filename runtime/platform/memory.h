// Virtual memory.

#ifndef TENURE_RUNTIME_PLATFORM_MEMORY_H_
#define TENURE_RUNTIME_PLATFORM_MEMORY_H_

#include <cstddef>
#include "runtime/base/address.h"

namespace tenure {

// The most that a process can map.
inline constexpr uint64_t kAddressSpace = uint64_t{1} << 47;

inline constexpr size_t kHugePageSize = 2 * kMiB;

// The system's. It divides kHugePageSize.
size_t pageSize();

// The size of the machine's memory.
size_t physicalMemory();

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

// Zeroes `range`, and returns the whole pages in it to the system.
void discardPages(Range range);

// These take whole pages.
void preferHugePages(Range range);
void allowAccess(Range range);
void discardAndForbid(Range range);

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_MEMORY_H_
