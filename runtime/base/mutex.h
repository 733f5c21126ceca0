// A lock that needs no libstdc++.

#ifndef TENURE_RUNTIME_BASE_MUTEX_H_
#define TENURE_RUNTIME_BASE_MUTEX_H_

#include <pthread.h>

#include "runtime/base/critical_section.h"

namespace tenure {

struct Mutex {
  pthread_mutex_t handle = PTHREAD_MUTEX_INITIALIZER;

  void lock() {
    CriticalSection::enter();
    pthread_mutex_lock(&handle);
  }
  void unlock() {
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
