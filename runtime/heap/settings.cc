#include "runtime/heap/settings.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/fatal.h"
#include "runtime/base/numbers.h"
#include "runtime/platform/cgroup.h"
#include "runtime/platform/process.h"

namespace tenure {
namespace {

constexpr size_t kMaxHeapLimit = 4096 * kGiB;

// An empty variable counts as unset.
const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : nullptr;
}

}  // namespace

Settings Settings::fromEnvironment() {
  Settings settings;
  if (const char *text = variable("TENURE_HEAP")) {
    std::optional<uint64_t> size = parseSize(text);
    if (!size || *size < kMinHeapLimit || *size > kMaxHeapLimit) {
      fatal("TENURE_HEAP=%s is not a size from 256K to 4T; write it like 128M or 2G", text);
    }
    settings.heapLimit = *size;
  } else {
    // A group's limit also covers stacks, malloc and side tables, and passing it ends the process.
    settings.heapLimit =
        std::max(std::min(physicalMemory(), cgroupMemoryLimit() / 4 * 3), kMinHeapLimit);
    settings.heapLimitIsDefault = true;
  }
  if (const char *text = variable("TENURE_STRESS")) {
    std::optional<uint64_t> interval = parseCount(text);
    if (!interval) {
      fatal("TENURE_STRESS=%s is not a count; N collects at every Nth allocation", text);
    }
    settings.stressInterval = *interval;
  }
  if (const char *text = variable("TENURE_STATS")) {
    std::optional<uint64_t> flag = parseCount(text);
    if (!flag || *flag > 1) fatal("TENURE_STATS=%s is neither 0 nor 1", text);
    settings.printStatistics = *flag == 1;
  }
  if (isPrivileged()) return settings;
  settings.statisticsPath = variable("TENURE_STATS_FILE");
  settings.tracePath = variable("TENURE_TRACE");
  settings.snapshotPath = variable("TENURE_SNAPSHOT");
  return settings;
}

Range Settings::reserveHeap(size_t bytesPerLimit, size_t extra, Access access) {
  // Asking for more first, and giving it back, leaves room for side tables and for malloc.
  while (heapLimitIsDefault && heapLimit / 2 >= kMinHeapLimit &&
         !canReserve((bytesPerLimit + 1) * heapLimit + extra, access)) {
    heapLimit /= 2;
  }
  size_t size = alignUp(bytesPerLimit * heapLimit + extra, kHugePageSize);
  Range range = tryReserve(size, access);
  if (range.size == 0) {
    fatal("out of memory: the system refused %zu bytes of address space; lower TENURE_HEAP", size);
  }
  return range;
}

void Settings::outOfMemory(size_t request, size_t live, size_t queuedFinalizers) const {
  if (heapLimit == 0) {
    fatal(
        "the runtime has not started, since no constructor ran; emit code with the target machine "
        "that Tenure compiled it for");
  }
  char queued[160] = "";
  if (queuedFinalizers != 0) {
    snprintf(queued, sizeof queued,
             "; %zu queued finalizers have not run, and keep their objects alive: call "
             "tenure_run_finalizers or tenure_start_finalizer_thread",
             queuedFinalizers);
  }
  fatal("out of memory: cannot allocate %zu bytes with %zu in use and a heap limit of %zu%s%s",
        request, live, heapLimit, heapLimitIsDefault ? "" : "; raise TENURE_HEAP", queued);
}

}  // namespace tenure
