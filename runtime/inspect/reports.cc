#include "runtime/inspect/reports.h"

#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <climits>
#include <cstdio>

#include "runtime/base/no_cancellation.h"
#include "runtime/heap/collector.h"
#include "runtime/inspect/report_file.h"
#include "runtime/inspect/snapshot.h"
#include "runtime/platform/process.h"
#include "runtime/references/finalizers.h"
#include "runtime/references/trace_functions.h"
#include "runtime/roots/images.h"

namespace tenure {
namespace {

struct Figure {
  const char *key;
  uint64_t TenureStatistics::*member;
  const char *label = nullptr;  // For TENURE_STATS, which prints only some.
  uint64_t divisor = 1;
};

constexpr Figure kFigures[] = {
    {"allocated_bytes", &TenureStatistics::allocated_bytes, "bytes allocated"},
    {"moved_bytes", &TenureStatistics::moved_bytes, "bytes moved"},
    {"minor_collections", &TenureStatistics::minor_collections, "minor collections"},
    {"major_collections", &TenureStatistics::major_collections, "major collections"},
    {"peak_heap_bytes", &TenureStatistics::peak_heap_bytes, "peak heap bytes"},
    {"pause_nanoseconds", &TenureStatistics::pause_nanoseconds, "total pause microseconds", 1000},
    {"longest_pause_nanoseconds", &TenureStatistics::longest_pause_nanoseconds,
     "longest pause microseconds", 1000},
    {"heap_bytes", &TenureStatistics::heap_bytes},
    {"live_bytes", &TenureStatistics::live_bytes},
    {"limit_bytes", &TenureStatistics::limit_bytes},
    {"pinned_objects", &TenureStatistics::pinned_objects, "objects pinned"},
    {"ambiguous_words", &TenureStatistics::ambiguous_words, "ambiguous words followed"},
    {"exposed_objects", &TenureStatistics::exposed_objects, "objects fixed by their addresses"},
    {"promoted_in_place_bytes", &TenureStatistics::promoted_in_place_bytes,
     "bytes promoted in place"},
    {"marking_slices", &TenureStatistics::marking_slices, "marking slices"},
    {"full_collections", &TenureStatistics::full_collections, "major collections in one pause"},
    {"parallel_marked_bytes", &TenureStatistics::parallel_marked_bytes},
    {"busiest_worker_bytes", &TenureStatistics::busiest_worker_bytes},
    {"background_marked_bytes", &TenureStatistics::background_marked_bytes,
     "bytes marked beside the program"},
    {"minor_root_reads", &TenureStatistics::minor_root_reads},
};

constinit ReportFile statisticsFile("TENURE_STATS_FILE");
constinit ReportFile traceFile("TENURE_TRACE");
char snapshotPath[PATH_MAX];

// The next event overwrites the closing bracket, so the file is whole however the program ends. A
// pipe gets none, and viewers do without it.
constexpr char kTraceEnd[] = "\n]\n";

void reportAtExit() {
  if (currentVisitor) return;  // A trace function is ending the program, and has the lock.
  NoCancellation noCancellation;
  TenureStatistics statistics = heapStatistics(WorldLock(__builtin_frame_address(0)));
  if (heapSettings().printStatistics) {
    flushOutput();
    dprintf(STDERR_FILENO, "tenure: collector: %s\n", collectorName());
    for (const Figure &each : kFigures) {
      if (!each.label) continue;
      dprintf(STDERR_FILENO, "tenure: %s: %" PRIu64 "\n", each.label,
              statistics.*each.member / each.divisor);
    }
  }
  statisticsFile.print("", R"({"version": 1, "collector": "%s")", collectorName());
  for (const Figure &each : kFigures) {
    statisticsFile.print("", R"(, "%s": %)" PRIu64, each.key, statistics.*each.member);
  }
  statisticsFile.print("", "}\n");
}

}  // namespace

void startReports(const Settings &settings) {
  if (settings.snapshotPath) makeAbsolute(settings.snapshotPath, snapshotPath);
  if (settings.statisticsPath) statisticsFile.create(settings.statisticsPath);
  if (settings.printStatistics || settings.statisticsPath) atexit(reportAtExit);
  if (!settings.tracePath) return;
  traceFile.create(settings.tracePath);
  traceFile.print(kTraceEnd,
                  R"([{"name": "process_name", "ph": "M", "pid": %d, "args": {"name": "%s"}})",
                  getpid(), collectorName());
}

void writeSnapshotOfFullHeap(const WorldLock &lock) {
  if (int error = *snapshotPath ? writeSnapshot(lock, snapshotPath) : 0) {
    dprintf(STDERR_FILENO, "tenure: TENURE_SNAPSHOT=%s cannot be written: %s\n",
            heapSettings().snapshotPath, strerror(error));
  }
}

PauseTimer::PauseTimer(TenureStatistics &statistics)
    : statistics_(statistics), before_(statistics), start_(nowInNanoseconds()) {}

PauseTimer::~PauseTimer() {
  uint64_t pause = nowInNanoseconds() - start_;
  statistics_.pause_nanoseconds += pause;
  statistics_.longest_pause_nanoseconds = std::max(statistics_.longest_pause_nanoseconds, pause);
  if (const FinalizerThread *thread = finalizerThread.load()) thread->wake();
  if (!traceFile.isOpen()) return;
  const char *name = statistics_.major_collections != before_.major_collections ? "major collection"
                     : statistics_.minor_collections != before_.minor_collections
                         ? "minor collection"
                         : "marking slice";
  // In microseconds. printf's decimal point would be the locale's.
  traceFile.print(
      kTraceEnd,
      ",\n"
      R"({"name": "%s", "cat": "gc", "ph": "X", "pid": %d, "tid": %ld, )"
      R"("ts": %lu.%03lu, "dur": %lu.%03lu, "args": {"moved_bytes": %lu, "live_bytes": %lu}})",
      name, getpid(), threadId(), start_ / 1000, start_ % 1000, pause / 1000, pause % 1000,
      statistics_.moved_bytes - before_.moved_bytes, statistics_.live_bytes);
}

}  // namespace tenure

void tenure_get_statistics(TenureStatistics *statistics, size_t size) {
  tenure::refuseInTraceFunction();
  tenure::WorldLock lock(__builtin_frame_address(0));
  TenureStatistics all = tenure::heapStatistics(lock);
  memset(statistics, 0, size);
  memcpy(statistics, &all, std::min(size, sizeof all));
}

int tenure_write_snapshot(const char *path) {
  tenure::refuseInTraceFunction();
  tenure::WorldLock lock(__builtin_frame_address(0));
  return tenure::hasStarted() ? tenure::writeSnapshot(lock, path) : ENODATA;
}
