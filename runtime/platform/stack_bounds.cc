#include "runtime/platform/stack_bounds.h"

#include <algorithm>

// Before glibc 2.34 these are in libpthread, which a program with one thread should not need.
#pragma weak pthread_getattr_np
#pragma weak pthread_attr_getstack

namespace tenure {

Range stackBoundsOf(pthread_t thread) {
  pthread_attr_t attributes;
  if (&pthread_getattr_np == nullptr || &pthread_attr_getstack == nullptr ||
      pthread_getattr_np(thread, &attributes) != 0) {
    return {};
  }
  void *start = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &start, &size);
  pthread_attr_destroy(&attributes);
  // With no limit set, libc counts all the room down to the next mapping, which others may take.
  Word end = addressOf(start) + size;
  return Range::between(end - std::min(size, kGiB), end);
}

}  // namespace tenure
