#include "runtime/base/table_memory.h"

#include <cstdlib>
#include "runtime/base/fatal.h"

namespace tenure {

void *allocateZeroed(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) reportNoTableMemory();
  return memory;
}

}  // namespace tenure
