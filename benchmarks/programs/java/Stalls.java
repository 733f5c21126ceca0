/** The histogram of stalls.h. */
final class Stalls {
  private final long[] counts = new long[1024];
  private final long[] times = new long[1024];

  long recordSince(long start) {
    long end = System.nanoTime();
    long top = end - start;
    int bucket = 0;
    for (; top >= 32; top /= 2) bucket += 16;
    bucket += (int) top;
    ++counts[bucket];
    times[bucket] = Math.max(times[bucket], end - start);
    return end;
  }

  void print() {
    for (int bucket = 0; bucket < counts.length; ++bucket) {
      if (counts[bucket] != 0) System.err.println("stall " + times[bucket] + " " + counts[bucket]);
    }
  }
}
