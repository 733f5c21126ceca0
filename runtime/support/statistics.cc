#include "runtime/support/statistics.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <ctime>

namespace tenure {
namespace {

uint64_t now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
}

void printLine(const char *name, uint64_t value) {
  fprintf(stderr, "tenure: %s: %" PRIu64 "\n", name, value);
}

}  // namespace

void Statistics::print(const char *collector) const {
  fflush(stdout);
  fprintf(stderr, "tenure: collector: %s\n", collector);
  printLine("bytes allocated", allocatedBytes);
  printLine("bytes moved", movedBytes);
  printLine("minor collections", minorCollections);
  printLine("major collections", majorCollections);
  printLine("peak heap bytes", peakHeapBytes);
  printLine("total pause microseconds", pauseNanoseconds / 1000);
  printLine("longest pause microseconds", longestPauseNanoseconds / 1000);
}

PauseTimer::PauseTimer(Statistics &statistics) : statistics_(statistics), start_(now()) {}

PauseTimer::~PauseTimer() {
  uint64_t pause = now() - start_;
  statistics_.pauseNanoseconds += pause;
  statistics_.longestPauseNanoseconds = std::max(statistics_.longestPauseNanoseconds, pause);
}

}  // namespace tenure
