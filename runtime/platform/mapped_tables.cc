// Tables straight from the system: they grow during a collection, and Boehm's collector may have
// stopped a thread that holds malloc's lock.

#include <sys/mman.h>

#include "runtime/base/table_memory.h"

namespace tenure {

void *growTable(void *table, size_t oldSize, size_t newSize) {
  void *grown =
      table ? mremap(table, oldSize, newSize, MREMAP_MAYMOVE)
            : mmap(nullptr, newSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return grown == MAP_FAILED ? nullptr : grown;
}

void freeTable(void *table, size_t size) {
  if (table) munmap(table, size);
}

}  // namespace tenure
