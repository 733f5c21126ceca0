// Tables straight from the system: they grow during a collection, and Boehm's collector may have
// stopped a thread that holds malloc's lock.

#include "runtime/base/table_memory.h"
#include "runtime/platform/memory.h"

namespace tenure {

void *growTable(void *table, size_t oldSize, size_t newSize) {
  return MappedMemory::grow(table, oldSize, newSize);
}

void freeTable(void *table, size_t size) { MappedMemory::free(table, size); }

}  // namespace tenure
