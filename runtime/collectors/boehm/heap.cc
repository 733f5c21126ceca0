// Boehm's own marker would not know a reference with a tag in its high bits. So cells that hold
// references are of a kind that has its own procedure, which reads every word as that marker does.
//
// A layout does not say where raw pointers are, and those may point to what GC_malloc gave. So
// whatever has room for one is of that kind too.

#include "runtime/collectors/boehm/heap.h"

#include <atomic>
#include <cerrno>

#include "runtime/base/critical_section.h"
#include "runtime/base/words.h"
#include "runtime/collectors/boehm/collection.h"
#include "runtime/collectors/boehm/library.h"
#include "runtime/collectors/boehm/signals.h"
#include "runtime/collectors/boehm/stand_ins.h"
#include "runtime/collectors/boehm/stop_signals.h"
#include "runtime/collectors/boehm/threads.h"
#include "runtime/heap/collector.h"
#include "runtime/inspect/reports.h"
#include "runtime/inspect/snapshot.h"
#include "runtime/platform/process.h"
#include "runtime/references/tables.h"
#include "runtime/roots/blocks.h"
#include "runtime/roots/images.h"

extern "C" const char tenure_abi_v3_for_tenure_boehm = 0;

namespace tenure {
namespace boehm {
namespace {

// What a GC_ms_entry is. Its header does not say.
struct MarkStackEntry {
  Word *start;
  Word descriptor;
};

// A large cell is marked in parts, so that the mark stack does not overflow.
constexpr size_t kWordsAtOnce = 128;
enum Part : GC_word { kFirstPart, kLaterPart, kHead };

// Of a cell in which only the start can hold pointers, such as a string's, only this much is read.
constexpr size_t kHeadWords = 16;

enum class Scan { kNothing, kHead, kAll };

// A signal handler that left the library by longjmp would leave its lock held.
struct LibraryCall {
  LibraryCall() {
    if (!ownThread.hasInterruptedRuntime) return;
    fatal(
        "a signal handler has interrupted the collector, and allocates; set a flag in the handler, "
        "and act on it outside");
  }

  KeepErrno keepErrno;
  ScopedCriticalSection section;
};

constinit Settings settings;
constinit std::atomic<uint64_t> allocations;
bool hasStarted = false;
unsigned markProcedure;
int referenceKind;
int headKind;

GC_ms_entry *markCell(GC_word *start, GC_ms_entry *top, GC_ms_entry *limit, GC_word part) {
  void *cell = part == kLaterPart ? GC_base(start) : start;
  Word *end = part == kHead ? start + kHeadWords : wordsAt(addressOf(cell) + GC_size(cell));
  if (end - start > static_cast<ptrdiff_t>(kWordsAtOnce)) {
    end = start + kWordsAtOnce;
    MarkStackEntry *rest = reinterpret_cast<MarkStackEntry *>(top) + 1;
    *rest = {end, GC_MAKE_PROC(markProcedure, kLaterPart)};
    top = reinterpret_cast<GC_ms_entry *>(rest);
  }
  for (Word &slot : std::span(start, end)) {
    if (Word address = candidateIn(slot)) {
      top = GC_mark_and_push(wordsAt(address), top, limit, reinterpret_cast<void **>(&slot));
    }
  }
  return top;
}

Scan scanOf(const TenureLayout &layout) {
  if (layout.element_size >= kWordSize) return Scan::kAll;
  if (layout.fixed_size < kWordSize || isWeakLayout(layout)) return Scan::kNothing;
  return layout.empty_size + paddingSize(layout) <= kHeadWords * kWordSize ? Scan::kHead
                                                                           : Scan::kAll;
}

// Zeroed, and a byte longer than `size`, for a pointer one past the end. Boehm's collector adds
// that itself, except to the cells of a free list.
void *takeCell(size_t size, Scan scan) {
  size_t granules = alignUp(size + 1, kGranule) / kGranule;
  if (scan == Scan::kNothing) {
    LibraryCall call;
    void *cell = GC_malloc_atomic(size);
    return cell ? memset(cell, 0, size) : nullptr;
  }
  if (granules >= kSizeClasses) {
    LibraryCall call;
    return GC_generic_malloc(size, scan == Scan::kHead ? headKind : referenceKind);
  }
  void *&first = ownThread.freeCells[granules];
  if (!first) {
    LibraryCall call;
    GC_generic_malloc_many(granules * kGranule, referenceKind, &first);
    if (!first) return nullptr;
  }
  void *cell = first;
  first = GC_NEXT(cell);
  // A collection at any point must find the rest of the list.
  std::atomic_signal_fence(std::memory_order_seq_cst);
  GC_NEXT(cell) = nullptr;
  return cell;
}

// The collector's own frames are roots too, with whatever earlier calls have left in them.
[[gnu::noinline]] void clearDeadFrames() {
  char dead[8 * kKiB];
  explicit_bzero(dead, sizeof dead);
}

void collect() {
  LibraryCall call;
  clearDeadFrames();
  GC_gcollect();
}

int newKind(Part part) {
  return static_cast<int>(GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(markProcedure, part), 0, 1));
}

}  // namespace

void startLibrary() {
  if (hasStarted) return;
  hasStarted = true;
  settings = Settings::fromEnvironment();
  if (TENURE_BOEHMS_OWN(GC_get_sp_corrector)()) {
    fatal(
        "this process has two copies of tenure-boehm; link the runtime into the program alone, "
        "with -rdynamic if it opens managed libraries");
  }
  if (isPrivileged()) unsetenv("GC_LOG_FILE");
  TENURE_BOEHMS_OWN(GC_set_all_interior_pointers)(1);
  GC_set_handle_fork(0);  // The runtime's own handlers call Boehm's, in the order of the locks.
  GC_set_warn_proc(GC_ignore_warn_proc);
  GC_INIT();
  if (GC_is_incremental_mode()) fatal("GC_ENABLE_INCREMENTAL does not work with tenure-boehm");
  if (settings.snapshotPath) fatal("TENURE_SNAPSHOT is set, and tenure-boehm writes no snapshots");
  GC_set_max_heap_size(settings.heapLimit);
  markProcedure = GC_new_proc(markCell);
  referenceKind = newKind(kFirstPart);
  headKind = newKind(kHead);
  listBlocksOfRawPointers();
  watchSuspensions();
  kStopSignals.watchForForks();
  watchCollections();
  startThreads();
}

Word candidateIn(Word value) {
  Word address = untagged(tagging(), value) & kWordAddressBits;
  bool isNear = address >= addressOf(GC_least_plausible_heap_addr) &&
                address <= addressOf(GC_greatest_plausible_heap_addr);
  return isNear ? address : 0;
}

}  // namespace boehm

constinit const StopProtocol &stopProtocol = boehm::kStopSignals;

void startCollector() {
  boehm::startLibrary();
  startReports(boehm::settings);
}

Object tryToAllocate(const void * /*frame*/, const TenureLayout &layout, uint64_t count,
                     size_t size, Placement placement) {
  using namespace boehm;
  if (settings.stressInterval && ++allocations % settings.stressInterval == 0) collect();
  void *cell = takeCell(size, scanOf(layout));
  if (!cell) {
    collect();
    cell = takeCell(size, scanOf(layout));
    if (!cell) return {};
  }
  Object object = Object::create(addressOf(cell), layout, count);
  if (placement == Placement::kFixed) object.header() |= kFixed;
  return object;
}

void collectAll(const WorldLock &lock) {
  tenure_join(lock.frame());
  boehm::collect();
}

const Settings &heapSettings() { return boehm::settings; }
bool isInHeap(Word address) { return GC_is_heap_ptr(wordsAt(address)); }

// A stray word may point to a cell that is free, and has no type.
int writeSnapshot(const WorldLock & /*lock*/, const char * /*path*/) { return ENOTSUP; }

}  // namespace tenure

void tenure_copy(void *to, const void *from, uint64_t size) {
  tenure::moveBytes(tenure::addressOf(to), tenure::addressOf(from), size);
}

void tenure_clear(void *to, uint64_t size) { tenure::clearBytes(tenure::addressOf(to), size); }
