#include "runtime/platform/loader.h"

#include <dlfcn.h>

// A static executable has no use for it, and unloads nothing.
#pragma weak dlopen

namespace tenure {

void keepLoaded(const void *address) {
  static const char kInRuntime = 0;
  Dl_info own, its;
  if (&dlopen == nullptr || !dladdr(&kInRuntime, &own) || !dladdr(address, &its)) return;
  if (its.dli_fbase != own.dli_fbase)
    dlopen(its.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

}  // namespace tenure
