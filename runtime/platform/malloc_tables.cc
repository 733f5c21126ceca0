// Tables from malloc, for a collector that never stops a thread inside that.

#include <cstdlib>

#include "runtime/base/table_memory.h"
#include "runtime/platform/memory.h"

namespace tenure {

void *growTable(void *table, size_t /*oldSize*/, size_t newSize) {
  void *grown = table ? realloc(table, newSize) : calloc(1, newSize);
  // To the ends of its pages: advice for a part would split the mapping that realloc extends.
  if (grown && newSize >= 2 * kHugePageSize) {
    preferHugePages(Range::between(alignDown(addressOf(grown), pageSize()),
                                   alignUp(addressOf(grown) + newSize + 1, pageSize())));
  }
  return grown;
}

void freeTable(void *table, size_t /*size*/) { free(table); }

}  // namespace tenure
