#include "runtime/platform/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "runtime/base/fatal.h"

namespace tenure {
namespace {

constexpr int kLazy = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void *mapLazily(size_t size, Access access) {
  int protection = access == Access::kNone ? PROT_NONE : PROT_READ | PROT_WRITE;
  return mmap(nullptr, size, protection, kLazy, -1, 0);
}

void zero(Range range) {
  if (range.size != 0) memset(wordsAt(range.start), 0, range.size);
}

}  // namespace

size_t pageSize() { return getpagesize(); }

size_t physicalMemory() { return sysconf(_SC_PHYS_PAGES) * pageSize(); }

Range tryReserve(size_t size, Access access) {
  void *mapping = mapLazily(size + kHugePageSize, access);
  if (mapping == MAP_FAILED) return {};
  return {alignUp(addressOf(mapping), kHugePageSize), size};
}

bool canReserve(size_t size, Access access) {
  void *mapping = mapLazily(size, access);
  return mapping != MAP_FAILED && munmap(mapping, size) == 0;
}

void *reserveTable(size_t size) {
  void *mapping = mapLazily(size, Access::kReadWrite);
  if (mapping == MAP_FAILED) reportNoTableMemory();
  return mapping;
}

void clearTable(Range range) { range.size >= kMiB ? discardPages(range) : zero(range); }

void preferHugePages(Range range) { madvise(wordsAt(range.start), range.size, MADV_HUGEPAGE); }

void discardPages(Range range) {
  Word start = alignUp(range.start, pageSize()), end = alignDown(range.end(), pageSize());
  // The call fails on locked pages.
  if (start >= end || madvise(wordsAt(start), end - start, MADV_DONTNEED) != 0) return zero(range);
  zero(Range::between(range.start, start));
  zero(Range::between(end, range.end()));
}

void allowAccess(Range range) {
  if (mprotect(wordsAt(range.start), range.size, PROT_READ | PROT_WRITE) != 0) {
    fatal("out of memory: the system refused %zu more bytes", range.size);
  }
}

void discardAndForbid(Range range) {
  if (range.size == 0) return;
  if (mmap(wordsAt(range.start), range.size, PROT_NONE, kLazy | MAP_FIXED, -1, 0) == MAP_FAILED) {
    fatal("out of memory: the system refused another mapping");
  }
}

}  // namespace tenure
