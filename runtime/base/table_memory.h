// The memory of Vectors and AddressMaps. Each runtime library defines these.

#ifndef TENURE_RUNTIME_BASE_TABLE_MEMORY_H_
#define TENURE_RUNTIME_BASE_TABLE_MEMORY_H_

#include <cstddef>

namespace tenure {

// As realloc, but zeroed if `table` is null. It gives null if there is no memory.
void *growTable(void *table, size_t oldSize, size_t newSize);

// Null is ignored.
void freeTable(void *table, size_t size);

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_TABLE_MEMORY_H_
