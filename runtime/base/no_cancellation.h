#ifndef TENURE_RUNTIME_BASE_NO_CANCELLATION_H_
#define TENURE_RUNTIME_BASE_NO_CANCELLATION_H_

#include <pthread.h>

namespace tenure {

// Puts off pthread_cancel until the end of its scope. A thread that was cancelled inside the
// runtime would never release the locks that it holds.
class NoCancellation {
 public:
  NoCancellation() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before_); }
  NoCancellation(const NoCancellation &) = delete;
  ~NoCancellation() { pthread_setcancelstate(before_, nullptr); }

 private:
  int before_ = PTHREAD_CANCEL_ENABLE;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_NO_CANCELLATION_H_
