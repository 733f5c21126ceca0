// The files are the first process's: the child of a fork leaves them alone.

#include "runtime/services/reports.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <ctime>
#include <utility>

#include "runtime/roots/images.h"
#include "runtime/services/collector.h"
#include "runtime/services/snapshot.h"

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
};

pid_t firstProcess;
int statisticsFile = -1;
int traceFile = -1;

uint64_t now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
}

int create(const char *variable, const char *path) {
  if (!path) return -1;
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) fatal("%s=%s cannot be written: %s", variable, path, strerror(errno));
  return file;
}

// The program goes on without that file.
void checkWritten(int result, const char *variable, int &file) {
  if (result >= 0) return;
  dprintf(STDERR_FILENO, "tenure: %s cannot be written: %s\n", variable, strerror(errno));
  close(std::exchange(file, -1));
}

bool isOurs(int file) { return file >= 0 && getpid() == firstProcess; }

// The next event overwrites the closing bracket, so the file is whole however the program ends.
constexpr char kTraceEnd[] = "\n]\n";

void endTrace() {
  if (lseek(traceFile, 0, SEEK_CUR) < 0) return;  // A pipe. Viewers do without the bracket.
  checkWritten(dprintf(traceFile, kTraceEnd), "TENURE_TRACE", traceFile);
  lseek(traceFile, -static_cast<off_t>(strlen(kTraceEnd)), SEEK_CUR);
}

void reportAtExit() {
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
  if (!isOurs(statisticsFile)) return;
  dprintf(statisticsFile, R"({"version": 1, "collector": "%s")", collectorName());
  for (const Figure &each : kFigures) {
    dprintf(statisticsFile, R"(, "%s": %)" PRIu64, each.key, statistics.*each.member);
  }
  checkWritten(dprintf(statisticsFile, "}\n"), "TENURE_STATS_FILE", statisticsFile);
}

}  // namespace

void startReports(const Settings &settings) {
  firstProcess = getpid();
  statisticsFile = create("TENURE_STATS_FILE", settings.statisticsPath);
  traceFile = create("TENURE_TRACE", settings.tracePath);
  if (settings.printStatistics || statisticsFile >= 0) atexit(reportAtExit);
  if (traceFile < 0) return;
  dprintf(traceFile, R"([{"name": "process_name", "ph": "M", "pid": %d, "args": {"name": "%s"}})",
          firstProcess, collectorName());
  endTrace();
}

PauseTimer::PauseTimer(TenureStatistics &statistics)
    : statistics_(statistics), before_(statistics), start_(now()) {}

PauseTimer::~PauseTimer() {
  uint64_t pause = now() - start_;
  statistics_.pause_nanoseconds += pause;
  statistics_.longest_pause_nanoseconds = std::max(statistics_.longest_pause_nanoseconds, pause);
  if (!isOurs(traceFile)) return;
  // In microseconds. printf's decimal point would be the locale's.
  dprintf(traceFile,
          ",\n"
          R"({"name": "%s collection", "cat": "gc", "ph": "X", "pid": %d, "tid": %ld, )"
          R"("ts": %lu.%03lu, "dur": %lu.%03lu, "args": {"moved_bytes": %lu, "live_bytes": %lu}})",
          statistics_.major_collections == before_.major_collections ? "minor" : "major",
          firstProcess, syscall(SYS_gettid), start_ / 1000, start_ % 1000, pause / 1000,
          pause % 1000, statistics_.moved_bytes - before_.moved_bytes, statistics_.live_bytes);
  endTrace();
}

}  // namespace tenure

void tenure_get_statistics(TenureStatistics *statistics, size_t size) {
  tenure::WorldLock lock(__builtin_frame_address(0));
  TenureStatistics all = tenure::heapStatistics(lock);
  memset(statistics, 0, size);
  memcpy(statistics, &all, std::min(size, sizeof all));
}

int tenure_write_snapshot(const char *path) {
  tenure::WorldLock lock(__builtin_frame_address(0));
  return tenure::hasStarted() ? tenure::writeSnapshot(lock, path) : ENODATA;
}
