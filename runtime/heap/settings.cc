#include "runtime/heap/settings.h"

#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "collector/admission.h"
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

// A bad value, and what to write instead.
struct Complaint {
  [[gnu::format(printf, 2, 3)]] void set(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!*text) vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
  }

  char text[256] = "";
};

bool flag(const char *name, Complaint &complaint) {
  const char *text = variable(name);
  std::optional<uint64_t> value = text ? parseCount(text) : 0;
  if (!value || *value > 1) complaint.set("%s=%s is neither 0 nor 1", name, text);
  return value == 1;
}

uint64_t pauseGoalFrom(const char *text, Complaint &complaint) {
  if (strcmp(text, "off") == 0) return 0;
  uint64_t time = parseTime(text).value_or(0);
  if (time < 100'000 || time > 10'000'000'000) {
    complaint.set(
        "TENURE_PAUSE=%s is neither off nor a time from 100us to 10s; write it like 500us or 5ms",
        text);
  }
  return time;
}

Settings readSettings(Complaint &complaint) {
  Settings settings;
  if (const char *text = variable("TENURE_HEAP")) {
    std::optional<uint64_t> size = parseSize(text);
    if (!size || *size < Settings::kMinHeapLimit || *size > kMaxHeapLimit) {
      complaint.set("TENURE_HEAP=%s is not a size from 256K to 4T; write it like 128M or 2G", text);
    }
    settings.heapLimit = size.value_or(0);
  } else {
    // A group's limit also covers stacks, malloc and side tables, and passing it ends the process.
    settings.heapLimit =
        std::max(std::min(physicalMemory(), cgroupMemoryLimit() / 4 * 3), Settings::kMinHeapLimit);
    settings.heapLimitIsDefault = true;
  }
  if (const char *text = variable("TENURE_STRESS")) {
    std::optional<uint64_t> interval = parseCount(text);
    if (!interval) {
      complaint.set("TENURE_STRESS=%s is not a count; N collects at every Nth allocation", text);
    }
    settings.stressInterval = interval.value_or(0);
  }
  if (const char *text = variable("TENURE_PAUSE"))
    settings.pauseGoal = pauseGoalFrom(text, complaint);
  if (const char *text = variable("TENURE_WORKERS")) {
    settings.workers = parseCount(text).value_or(0);
    if (settings.workers == 0 || settings.workers > Settings::kMaxWorkers)
      complaint.set("TENURE_WORKERS=%s is not a count from 1 to %zu", text, Settings::kMaxWorkers);
  }
  settings.verifies = flag("TENURE_VERIFY", complaint);
  settings.printStatistics = flag("TENURE_STATS", complaint);
  if (isPrivileged()) return settings;
  settings.statisticsPath = variable("TENURE_STATS_FILE");
  settings.tracePath = variable("TENURE_TRACE");
  settings.snapshotPath = variable("TENURE_SNAPSHOT");
  return settings;
}

// It does not open the file, which may be a pipe.
void checkWritable(const char *name, const char *path, Complaint &complaint) {
  if (!path) return;
  char copy[PATH_MAX];
  snprintf(copy, sizeof copy, "%s", path);
  struct stat status;
  bool isWritable = stat(path, &status) == 0 ? !S_ISDIR(status.st_mode) && access(path, W_OK) == 0
                                             : errno == ENOENT && access(dirname(copy), W_OK) == 0;
  if (!isWritable) complaint.set("%s=%s cannot be written", name, path);
}

}  // namespace

Settings Settings::fromEnvironment() {
  Complaint complaint;
  Settings settings = readSettings(complaint);
  if (*complaint.text) fatal("%s", complaint.text);
  return settings;
}

void Settings::reportNoAddressSpace() const {
  fatal(
      "out of memory: the system refused the address space for a heap of %zu bytes; lower "
      "TENURE_HEAP",
      heapLimit);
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

bool tenure_has_bad_setting(char *why, size_t size) {
  tenure::Complaint complaint;
  tenure::Settings settings = tenure::readSettings(complaint);
  tenure::checkWritable("TENURE_STATS_FILE", settings.statisticsPath, complaint);
  tenure::checkWritable("TENURE_TRACE", settings.tracePath, complaint);
  return snprintf(why, size, "%s", complaint.text) != 0;
}
