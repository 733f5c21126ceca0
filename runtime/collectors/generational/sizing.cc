#include "runtime/collectors/generational/sizing.h"

#include <algorithm>

namespace tenure {
namespace {

constexpr size_t kMaxNurserySize = 64 * kMiB;
constexpr size_t kNurseryPerOtherThread = 8 * kMiB;  // Stopping one costs more than a small trace.
constexpr size_t kSmallHeap = 16 * kMiB;             // Memory below this is not worth saving.

}  // namespace

void Sizing::afterMinor(const Minor &minor) {
  // A larger nursery gives objects longer to die, and a smaller one stays in the cache.
  size_t size = nurserySize();
  if (minor.usedBytes >= size / 2) {
    if (minor.movedBytes > minor.usedBytes / 32) wantedNursery_ = 2 * size;
    if (minor.movedBytes < minor.usedBytes / 256) wantedNursery_ = size / 2;
  }
  size_t otherThreads = std::max<size_t>(minor.threads, 1) - 1;
  // Growing with the roots keeps a program with a very deep stack from taking quadratic time.
  leastNursery_ =
      std::max(std::min(kMinNurserySize + otherThreads * kNurseryPerOtherThread, kMaxNurserySize),
               costOfRoots(minor.rootWork));
}

void Sizing::afterMajor(size_t liveBytes) {
  liveBytes_ = liveBytes;
  recentLiveBytes_ = std::clamp(recentLiveBytes_ - recentLiveBytes_ / 8, liveBytes, 3 * liveBytes);
}

size_t Sizing::nurserySize() const {
  size_t most = std::clamp(recentLiveBytes_ / 2, kSmallHeap, kMaxNurserySize);
  return std::max(std::min(wantedNursery_, most), leastNursery_);
}

size_t Sizing::oldGrowth() const {
  return std::max(recentLiveBytes_ + recentLiveBytes_ / 4 * 3 - liveBytes_, kSmallHeap);
}

}  // namespace tenure
