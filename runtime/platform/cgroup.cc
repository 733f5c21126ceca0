#include "runtime/platform/cgroup.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/base/numbers.h"

namespace tenure {
namespace {

constexpr uint64_t kNoLimit = UINT64_MAX;

// Calls visit(char *line), without the newline. A file that cannot be read has no lines.
template <typename Visit>
void forEachLine(const char *folder, const char *name, Visit &&visit) {
  char *path, *line = nullptr;
  if (asprintf(&path, "%s/%s", folder, name) < 0) return;
  FILE *file = fopen(path, "re");
  free(path);
  if (!file) return;
  for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
    line[strcspn(line, "\n")] = '\0';
    visit(line);
  }
  free(line);
  fclose(file);
}

// Takes the next field off `rest`.
const char *nextField(char *&rest, const char *separator) {
  return rest ? strsep(&rest, separator) : "";
}

bool isListed(const char *word, char *list) {
  while (list) {
    if (strcmp(nextField(list, ","), word) == 0) return true;
  }
  return false;
}

// The table of mounts writes a space as \040.
const char *nextPath(char *&rest) {
  char *path = rest, *to = path;
  if (!*nextField(rest, " ")) return "";
  for (const char *from = path; *from; ++from) {
    if (*from != '\\' || strspn(from + 1, "01234567") < 3) {
      *to++ = *from;
      continue;
    }
    *to++ = static_cast<char>((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
    from += 3;
  }
  *to = '\0';
  return path;
}

// The part of `group` below `top`. A container may see only its own group, under a path that is the
// host's.
const char *pathBelow(const char *top, const char *group) {
  size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
  return strncmp(group, top, length) == 0 && group[length] == '/' ? group + length : "";
}

uint64_t lowestLimit(const char *root, const char *controller, uint64_t (*limitIn)(const char *)) {
  char *groups[2] = {};  // In version 1 and in version 2.
  forEachLine(root, "proc/self/cgroup", [&](char *line) {
    nextField(line, ":");
    char *controllers = strsep(&line, ":");
    if (!line) return;
    bool isUnified = !*controllers;
    if (!groups[isUnified] && (isUnified || isListed(controller, controllers)))
      groups[isUnified] = strdup(line);
  });

  uint64_t lowest = kNoLimit;
  forEachLine(root, "proc/self/mountinfo", [&](char *line) {
    char *system = strstr(line, " - cgroup");
    if (!system) return;
    system += strlen(" - ");
    bool isUnified = strcmp(nextField(system, " "), "cgroup2") == 0;
    nextField(system, " ");
    if (!groups[isUnified] || (!isUnified && !isListed(controller, system))) return;
    for (int field = 0; field < 3; ++field) nextField(line, " ");
    const char *below = pathBelow(nextPath(line), groups[isUnified]);
    char *folder;
    int length = asprintf(&folder, "%s%s%s", root, nextPath(line), below);
    if (length < 0) return;
    for (char *top = folder + length - strlen(below), *end = folder + length; end;
         end = strrchr(top, '/')) {
      *end = '\0';
      lowest = std::min(lowest, limitIn(folder));
    }
    free(folder);
  });
  for (char *group : groups) free(group);
  return lowest;
}

// The count in the field with that index. "max" and -1 are no limit.
uint64_t countIn(const char *folder, const char *name, int index = 0) {
  uint64_t count = kNoLimit;
  forEachLine(folder, name, [&](char *line) {
    for (int field = 0; field < index; ++field) nextField(line, " ");
    count = parseCount(nextField(line, " ")).value_or(kNoLimit);
  });
  return count;
}

uint64_t processorsFor(uint64_t quota, uint64_t period) {
  return quota == kNoLimit || quota == 0 || period == 0 ? kNoLimit : (quota - 1) / period + 1;
}

}  // namespace

uint64_t cgroupMemoryLimit(const char *root) {
  return lowestLimit(root, "memory", [](const char *folder) {
    return std::min({countIn(folder, "memory.max"), countIn(folder, "memory.high"),
                     countIn(folder, "memory.limit_in_bytes")});
  });
}

uint64_t cgroupProcessorLimit(const char *root) {
  return lowestLimit(root, "cpu", [](const char *folder) {
    return std::min(
        processorsFor(countIn(folder, "cpu.max"), countIn(folder, "cpu.max", 1)),
        processorsFor(countIn(folder, "cpu.cfs_quota_us"), countIn(folder, "cpu.cfs_period_us")));
  });
}

}  // namespace tenure
