// Memory for the runtime's own tables and records.

#ifndef TENURE_RUNTIME_BASE_TABLE_MEMORY_H_
#define TENURE_RUNTIME_BASE_TABLE_MEMORY_H_

#include <cstddef>

namespace tenure {

// For Vectors and AddressMaps. A runtime library takes these two from platform/malloc_tables.cc, or
// from platform/mapped_tables.cc if it may stop a thread inside malloc.

// As realloc, but zeroed if `table` is null. It gives null if there is no memory.
void *growTable(void *table, size_t oldSize, size_t newSize);

// Null is ignored.
void freeTable(void *table, size_t size);

// calloc, for the runtime's own records. It ends the program if that fails.
void *allocateZeroed(size_t size);

template <typename T>
T *allocateZeroed(size_t count = 1) {
  return static_cast<T *>(allocateZeroed(count * sizeof(T)));
}

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_TABLE_MEMORY_H_
