#include "runtime/platform/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "runtime/base/fatal.h"

namespace tenure {
namespace {

constexpr int kLazy = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void *mapLazily(size_t size, int protection) {
  return mmap(nullptr, size, protection, kLazy, -1, 0);
}

size_t limitOf(decltype(RLIMIT_AS) resource) {
  rlimit limit;
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

bool tryToAllow(Range range) {
  return mprotect(wordsAt(range.start), range.size, PROT_READ | PROT_WRITE) == 0;
}

void zero(Range range) {
  if (range.size != 0) memset(wordsAt(range.start), 0, range.size);
}

}  // namespace

size_t pageSize() { return getpagesize(); }

size_t physicalMemory() { return sysconf(_SC_PHYS_PAGES) * pageSize(); }

size_t processMemoryLimit() { return std::min(limitOf(RLIMIT_AS), limitOf(RLIMIT_DATA)); }

Range tryToReserve(size_t size) {
  void *mapping = mapLazily(size + kHugePageSize, PROT_NONE);
  if (mapping == MAP_FAILED) return {};
  return {alignUp(addressOf(mapping), kHugePageSize), size};
}

bool canReserve(size_t size) {
  void *mapping = mapLazily(size, PROT_NONE);
  return mapping != MAP_FAILED && munmap(mapping, size) == 0;
}

// The system puts each mapping beside the others, and under a limit they cannot spread far. So
// addresses a terabyte away stay free without a reservation.
AddressSpace tryToSetAside(size_t size) {
  constexpr size_t kDistance = 1024 * kGiB;
  if (limitOf(RLIMIT_AS) > kDistance / 4) return {tryToReserve(size)};
  void *nearby = mapLazily(1, PROT_NONE);
  if (nearby == MAP_FAILED) return {};
  munmap(nearby, 1);
  if (addressOf(nearby) < size + 2 * kDistance) return {tryToReserve(size)};
  return {{alignDown(addressOf(nearby) - kDistance - size, kHugePageSize), size}, false};
}

// Where pages are mapped one by one, those that are there already lie at either end of the range.
bool tryToCommit(const AddressSpace &space, Range range) {
  if (tryToAllow(range)) return true;
  if (space.isMapped) return false;
  auto isMapped = [](Word page) { return msync(wordsAt(page), 1, MS_ASYNC) == 0; };
  Word start = range.start, end = range.end();
  while (start != end && isMapped(start)) start += pageSize();
  while (start != end && isMapped(end - pageSize())) end -= pageSize();
  return start != end && mmap(wordsAt(start), end - start, PROT_READ | PROT_WRITE,
                              kLazy | MAP_FIXED_NOREPLACE, -1, 0) == wordsAt(start);
}

void uncommit(const AddressSpace &space, Range range) {
  if (space.isMapped) return discardAndForbid(range);
  munmap(wordsAt(range.start), range.size);
}

// The new addresses come from mmap, since a sanitizer does not see what mremap chooses.
void *MappedMemory::grow(void *table, size_t size, size_t newSize) {
  void *grown = mapLazily(newSize, PROT_READ | PROT_WRITE);
  if (table && grown != MAP_FAILED)
    grown = mremap(table, size, newSize, MREMAP_MAYMOVE | MREMAP_FIXED, grown);
  return grown == MAP_FAILED ? nullptr : grown;
}

void MappedMemory::free(void *table, size_t size) {
  if (table) munmap(table, size);
}

void *reserveTable(size_t size) {
  void *mapping = mapLazily(size, PROT_READ | PROT_WRITE);
  if (mapping == MAP_FAILED) reportNoTableMemory();
  return mapping;
}

void preferHugePages(Range range) { madvise(wordsAt(range.start), range.size, MADV_HUGEPAGE); }
void avoidHugePages(Range range) { madvise(wordsAt(range.start), range.size, MADV_NOHUGEPAGE); }

void discardPages(Range range) {
  Word start = alignUp(range.start, pageSize()), end = alignDown(range.end(), pageSize());
  // The call fails on locked pages.
  if (start >= end || madvise(wordsAt(start), end - start, MADV_DONTNEED) != 0) return zero(range);
  zero(Range::between(range.start, start));
  zero(Range::between(end, range.end()));
}

void allowAccess(Range range) {
  if (!tryToAllow(range)) fatal("out of memory: the system refused %zu more bytes", range.size);
}

void discardAndForbid(Range range) {
  if (range.size == 0) return;
  if (mmap(wordsAt(range.start), range.size, PROT_NONE, kLazy | MAP_FIXED, -1, 0) == MAP_FAILED) {
    fatal("out of memory: the system refused another mapping");
  }
}

}  // namespace tenure
