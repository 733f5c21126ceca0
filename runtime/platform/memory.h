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

// The least of `ulimit -v` and `ulimit -d`, or SIZE_MAX.
size_t processMemoryLimit();

// Reserves address space that cannot be accessed yet, aligned to a huge page. The result is empty
// if the system refuses.
Range tryToReserve(size_t size);
bool canReserve(size_t size);

// The same, for the next two alone. It takes nothing from `ulimit -v`, and is then not mapped.
struct AddressSpace {
  Range range;
  bool isMapped = true;
};
AddressSpace tryToSetAside(size_t size);

// Allows access to whole pages of that, some of which may have it already. New ones are zeroed, and
// take memory only once they are touched.
bool tryToCommit(const AddressSpace &space, Range range);
void uncommit(const AddressSpace &space, Range range);

// A zeroed side table that takes memory only where it is touched.
void *reserveTable(size_t size);

template <typename T>
T *reserveArray(size_t count) {
  return static_cast<T *>(reserveTable(count * sizeof(T)));
}

// For a Vector whose thread must stay out of malloc.
struct MappedMemory {
  static void *grow(void *table, size_t size, size_t newSize);
  static void free(void *table, size_t size);
};

// Zeroes `range`, and returns the whole pages in it to the system.
void discardPages(Range range);

// These take whole pages.
void preferHugePages(Range range);
void avoidHugePages(Range range);
void allowAccess(Range range);
void discardAndForbid(Range range);

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_MEMORY_H_
