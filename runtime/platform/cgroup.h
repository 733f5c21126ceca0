// The memory limit of the process's control group.

#ifndef TENURE_RUNTIME_PLATFORM_CGROUP_H_
#define TENURE_RUNTIME_PLATFORM_CGROUP_H_

#include <cstdint>

namespace tenure {

// The lowest limit of the group and those around it, in either version of cgroups, or UINT64_MAX.
// `root` goes before /proc and /sys.
uint64_t cgroupMemoryLimit(const char *root = "");

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_CGROUP_H_
