// A lock that needs no libstdc++.

#ifndef TENURE_RUNTIME_BASE_MUTEX_H_
#define TENURE_RUNTIME_BASE_MUTEX_H_

#include <pthread.h>

#include <atomic>
#include "runtime/base/assertions.h"
#include "runtime/base/critical_section.h"

namespace tenure {

struct Mutex {
  pthread_mutex_t handle = PTHREAD_MUTEX_INITIALIZER;
  std::atomic<pthread_t> holder = {};  // Set only if there are assertions.

  // By the calling thread. It is only for assertions.
  bool isHeld() const { return holder.load(std::memory_order_relaxed) == pthread_self(); }

  void lock() {
    TENURE_ASSERT(!isHeld());
    CriticalSection::enter();
    pthread_mutex_lock(&handle);
    if constexpr (kHasAssertions) holder.store(pthread_self(), std::memory_order_relaxed);
  }
  void unlock() {
    TENURE_ASSERT(isHeld());
    if constexpr (kHasAssertions) holder.store({}, std::memory_order_relaxed);
    pthread_mutex_unlock(&handle);
    CriticalSection::leave();
  }
};

class MutexLock {
 public:
  explicit MutexLock(Mutex &mutex) : mutex_(mutex) { mutex_.lock(); }
  MutexLock(const MutexLock &) = delete;
  ~MutexLock() { mutex_.unlock(); }

 private:
  Mutex &mutex_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_MUTEX_H_
