// Standing in for a function of a shared library, for every caller in the process.
//
// The executable's definition of a name comes first in each library's search, so the runtime sees
// the calls of libraries that were built without it. A stand-in is weak: a definition of the
// program's own, or of a sanitizer, takes its place.

#ifndef TENURE_RUNTIME_PLATFORM_INTERPOSITION_H_
#define TENURE_RUNTIME_PLATFORM_INTERPOSITION_H_

#include <dlfcn.h>

#include <atomic>

#define TENURE_STAND_IN extern "C" [[gnu::weak, gnu::visibility("default")]]

namespace tenure {

// The definition that a stand-in hides.
template <typename Function>
class Original {
 public:
  constexpr explicit Original(const char *name) : name_(name) {}

  // Null in a static executable. The first call is not safe in a signal handler.
  Function *get() {
    Function *function = function_.load(std::memory_order_relaxed);
    if (function) return function;
    function = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name_));
    function_.store(function, std::memory_order_relaxed);
    return function;
  }

 private:
  const char *name_;
  std::atomic<Function *> function_ = nullptr;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_INTERPOSITION_H_
