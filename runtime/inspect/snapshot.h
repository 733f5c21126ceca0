// Writing what is alive, and why, for `tenure heap`. docs/runtime.md has the format.

#ifndef TENURE_RUNTIME_INSPECT_SNAPSHOT_H_
#define TENURE_RUNTIME_INSPECT_SNAPSHOT_H_

#include "runtime/threads/world.h"

namespace tenure {

// Collects first. Returns 0, or else an errno and leaves no file.
int writeSnapshot(const WorldLock &lock, const char *path);

}  // namespace tenure

#endif  // TENURE_RUNTIME_INSPECT_SNAPSHOT_H_
