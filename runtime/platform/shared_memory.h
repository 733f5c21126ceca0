// The memory that the runtime's lock-free protocols run on.
//
// Each protocol is a template over this, so that //models can run the same code in a checker.

#ifndef TENURE_RUNTIME_PLATFORM_SHARED_MEMORY_H_
#define TENURE_RUNTIME_PLATFORM_SHARED_MEMORY_H_

#include <atomic>

#include "runtime/platform/fence.h"

namespace tenure {

struct SharedMemory {
  // Threads use the first at the same time, and the second in turns.
  template <typename T>
  using Atomic = std::atomic<T>;
  template <typename T>
  using Plain = T;

  // For a word that compiled code uses too.
  template <typename T>
  static std::atomic_ref<T> atomic(T &word) {
    return std::atomic_ref(word);
  }

  template <typename T>
  static std::atomic_ref<T> atomic(const T &word) {
    return std::atomic_ref(const_cast<T &>(word));
  }
  template <typename T>
  static std::atomic<T> &atomic(std::atomic<T> &word) {
    return word;
  }
  template <typename T>
  static std::atomic<T> &atomic(const std::atomic<T> &word) {
    return const_cast<std::atomic<T> &>(word);
  }

  // Other threads see the stores before this no later than those after it.
  static void orderStores() {
#ifdef __x86_64__
    std::atomic_signal_fence(std::memory_order_release);
#else
    std::atomic_thread_fence(std::memory_order_release);
#endif
  }

  static void fenceAllThreads() { tenure::fenceAllThreads(); }
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_SHARED_MEMORY_H_
