#include "runtime/collectors/generational/sizing.h"

#include <algorithm>

namespace tenure {
namespace {

constexpr size_t kMaxSize = 64 * kMiB;
constexpr size_t kSizePerOtherThread = 8 * kMiB;  // Stopping one costs more than a small trace.
constexpr size_t kLeastPerThread = 128 * kKiB;    // A few buffers.
constexpr size_t kSmallHeap = 16 * kMiB;          // Memory below this is not worth saving.

// A program may start to keep all that it allocates at any moment. This bounds that one pause, at
// a few times the goal.
constexpr size_t kMaxBytesPerNanosecond = 8;

}  // namespace

void Sizing::setPauseGoal(uint64_t goal) {
  goal_ = goal;
  least_ = kLeastPerThread;
  if (goal != 0) affordable_ = goal;
}

void Sizing::afterMinor(const Minor &minor) {
  size_t size = nurserySize();
  // One that came early says little.
  if (minor.usedBytes >= size / 2) {
    // A larger nursery gives objects longer to die, and a smaller one stays in the cache.
    if (minor.promotedBytes > minor.usedBytes / 32) wanted_ = 2 * size;
    if (minor.promotedBytes < minor.usedBytes / 256) wanted_ = size / 2;
    if (goal_ != 0) {
      // It aims below the goal, and grows with care. A pause may also be long by bad luck.
      double share = 0.75 * static_cast<double>(goal_) / static_cast<double>(minor.nanoseconds + 1);
      auto fitting =
          static_cast<size_t>(static_cast<double>(minor.usedBytes) * std::min(share, 1e3));
      size_t most = std::min(std::max(affordable_, size) / 4 * 5, goal_ * kMaxBytesPerNanosecond);
      affordable_ = std::min(std::max(fitting, size / 4), most);
    }
  }
  size_t threads = std::max<size_t>(minor.threads, 1);
  forThreads_ = std::min(kUsualSize + (threads - 1) * kSizePerOtherThread, kMaxSize);
  // Growing with the roots keeps a program with a very deep stack from taking quadratic time.
  least_ = std::max(std::min(threads * kLeastPerThread, kMaxSize), costOfRoots(minor.rootWork));
}

size_t Sizing::mostRemembered() const {
  constexpr size_t kNanosecondsPerSlot = 50;  // With the object that it keeps.
  return goal_ == 0 ? SIZE_MAX : std::max(goal_ / kNanosecondsPerSlot, least_ / kKiB * 16);
}

size_t Sizing::nurserySize() const {
  size_t most = std::clamp(recentLiveBytes_ / 2, kSmallHeap, kMaxSize);
  return std::max(std::min(std::max(std::min(wanted_, most), forThreads_), affordable_), least_);
}

}  // namespace tenure
