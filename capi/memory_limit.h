// How much memory the process may take, for the driver and the C API alike.

#ifndef TENURE_CAPI_MEMORY_LIMIT_H_
#define TENURE_CAPI_MEMORY_LIMIT_H_

#include <sys/resource.h>

#include <algorithm>

namespace tenure {

// The least of `ulimit -v` and `ulimit -d`, in bytes, or RLIM_INFINITY. Threads' stacks count
// against both.
inline rlim_t memoryLimit() {
  rlimit space = {}, data = {};
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  return std::min(space.rlim_cur, data.rlim_cur);
}

// For a thread that compiles: LLVM recurses on long chains of types and values. A JIT needs as much
// as the driver had for its trial.
inline unsigned deepStackSize() { return std::min<rlim_t>(1U << 30, memoryLimit() / 8); }

}  // namespace tenure

#endif  // TENURE_CAPI_MEMORY_LIMIT_H_
