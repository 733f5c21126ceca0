#ifndef TENURE_RUNTIME_BASE_KEEP_ERRNO_H_
#define TENURE_RUNTIME_BASE_KEEP_ERRNO_H_

#include <cerrno>

namespace tenure {

// Restores errno at the end of its scope. The program does not see its calls into the runtime, so
// they must not change it.
class KeepErrno {
 public:
  ~KeepErrno() { errno = saved_; }

 private:
  int saved_ = errno;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_KEEP_ERRNO_H_
