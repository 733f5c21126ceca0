#include "runtime/platform/cgroup.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstring>
#include "runtime/base/numbers.h"

namespace tenure {
namespace {

// Without its newline.
bool readLine(FILE *file, char (&line)[PATH_MAX]) {
  if (!fgets(line, sizeof line, file)) return false;
  line[strcspn(line, "\n")] = '\0';
  return true;
}

// A container may see its own group at the top, under a path that is the host's.
uint64_t lowestLimit(const char *root, const char *controller, char *group, const char *name) {
  uint64_t lowest = UINT64_MAX;
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    *end = '\0';
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%s/sys/fs/cgroup%s%s/%s", root, controller, group, name);
    FILE *file = fopen(text, "re");
    if (!file) continue;
    if (readLine(file, text)) lowest = std::min(lowest, parseCount(text).value_or(UINT64_MAX));
    fclose(file);
  }
  return lowest;
}

}  // namespace

uint64_t cgroupMemoryLimit(const char *root) {
  char line[PATH_MAX];
  snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
  FILE *groups = fopen(line, "re");
  if (!groups) return UINT64_MAX;
  uint64_t lowest = UINT64_MAX;
  while (readLine(groups, line)) {
    if (strncmp(line, "0::", 3) == 0) {
      lowest = std::min(lowest, lowestLimit(root, "", line + 3, "memory.max"));
    } else if (char *memory = strstr(line, ":memory:")) {
      lowest = std::min(lowest, lowestLimit(root, "/memory", memory + 8, "memory.limit_in_bytes"));
    }
  }
  fclose(groups);
  return lowest;
}

}  // namespace tenure
