// The limits of the process's control group.

#ifndef TENURE_RUNTIME_PLATFORM_CGROUP_H_
#define TENURE_RUNTIME_PLATFORM_CGROUP_H_

#include <cstdint>

namespace tenure {

// Each is the lowest limit of the group and those around it, in either version of cgroups, or
// UINT64_MAX. `root` goes before every path.

// Past this many bytes the process is ended or throttled.
uint64_t cgroupMemoryLimit(const char *root = "");

// Its quota of time, in processors, rounded up.
uint64_t cgroupProcessorLimit(const char *root = "");

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_CGROUP_H_
