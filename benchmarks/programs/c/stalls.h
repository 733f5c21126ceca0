// A histogram of the times that a program's operations take, for benchmarks/latency.py.

#ifndef TENURE_BENCHMARKS_PROGRAMS_C_STALLS_H_
#define TENURE_BENCHMARKS_PROGRAMS_C_STALLS_H_

#include <stdio.h>
#include <time.h>

// Sixteen buckets for each power of two. Each has a count, and the longest time in it.
static long stallCounts[1024], stallTimes[1024];

static inline long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

// Records the time since `start`, and returns its end.
static inline long recordSince(long start) {
  long end = nanoseconds(), time = end - start, bucket = 0, top = time;
  for (; top >= 32; top /= 2) bucket += 16;
  ++stallCounts[bucket + top];
  if (time > stallTimes[bucket + top]) stallTimes[bucket + top] = time;
  return end;
}

static inline void printStalls(void) {
  for (int bucket = 0; bucket < 1024; ++bucket) {
    if (stallCounts[bucket])
      fprintf(stderr, "stall %ld %ld\n", stallTimes[bucket], stallCounts[bucket]);
  }
}

#endif  // TENURE_BENCHMARKS_PROGRAMS_C_STALLS_H_
