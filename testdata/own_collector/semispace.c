// A collector that is not Tenure's: Cheney's algorithm on two small spaces, with barriers that
// count. It is for programs with no interior pointers, pins or over-aligned objects.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "collector/abi.h"
#include "runtime/tenure_roots.h"

enum { kSpaceWords = 1024, kForwarded = 1 };

static uintptr_t spaces[2][kSpaceWords];
static uintptr_t *space = spaces[0];
static uintptr_t *top;
static long collections, loads, overwritten, stores;

static size_t headerWords(const TenureLayout *layout) {
  return layout->flags & TENURE_LAYOUT_TAIL ? 2 : 1;
}

static uint64_t countOf(const uintptr_t *object, const TenureLayout *layout) {
  return layout->flags & TENURE_LAYOUT_TAIL ? object[-2] >> TENURE_HEADER_FLAG_BITS : 0;
}

static size_t cellWords(const TenureLayout *layout, uint64_t count) {
  return (layout->empty_size + count * layout->element_size + 7) / 8;
}

static void forward(uintptr_t *slot, uintptr_t value) {
  if (value - (uintptr_t)space > sizeof spaces[0] || (value & 1)) return;
  uintptr_t *object = (uintptr_t *)value;
  if (!(object[-1] & kForwarded)) {
    const TenureLayout *layout = (const TenureLayout *)object[-1];
    size_t words = cellWords(layout, countOf(object, layout));
    memcpy(top, object - headerWords(layout), words * 8);
    object[-1] = (uintptr_t)(top + headerWords(layout)) | kForwarded;
    top += words;
  }
  *slot = object[-1] - kForwarded;
}

static void forwardRuns(char *base, const TenureRun *runs, uint32_t count) {
  for (const TenureRun *run = runs; run != runs + count; ++run) {
    for (size_t i = 0; i < run->count; ++i) {
      uintptr_t *slot = (uintptr_t *)(base + run->offset + i * run->stride);
      forward(slot, *slot);
    }
  }
}

static void collect(TenureRoot *roots, size_t count, void *context) {
  (void)context;
  uintptr_t *next = spaces[space == spaces[0]];
  top = next;
  for (size_t i = 0; i < count; ++i) forward(roots[i].slot, roots[i].value);
  for (uintptr_t *cell = next; cell != top;) {
    uintptr_t *object = cell + (*cell & TENURE_COUNT_TAG ? 2 : 1);
    const TenureLayout *layout = (const TenureLayout *)object[-1];
    const TenureRun *runs = (const TenureRun *)(layout + 1);
    forwardRuns((char *)object, runs, layout->fixed_runs);
    for (uint64_t i = 0; i < countOf(object, layout); ++i) {
      forwardRuns((char *)object + layout->fixed_size + i * layout->element_size,
                  runs + layout->fixed_runs, layout->tail_runs);
    }
    cell += cellWords(layout, countOf(object, layout));
  }
  memset(space, 0, sizeof spaces[0]);
  space = next;
  ++collections;
}

void *semispace_allocate(const TenureLayout *layout, uint64_t count) {
  tenure_with_roots(__builtin_frame_address(0), space, sizeof spaces[0], collect, NULL);
  uintptr_t *object = top + headerWords(layout);
  tenure_thread.cursor = (uintptr_t)(top + cellWords(layout, count));
  tenure_thread.limit = (uintptr_t)(space + kSpaceWords);
  if (tenure_thread.cursor > tenure_thread.limit) abort();
  *top = count << TENURE_HEADER_FLAG_BITS | TENURE_COUNT_TAG;
  object[-1] = (uintptr_t)layout;
  return object;
}

void *semispace_load(void **slot, void *stored) {
  if (*slot != stored) abort();
  ++loads;
  return stored;
}

void semispace_before_store(void **slot, void *value) {
  (void)value;
  overwritten += *slot != NULL;
}

void semispace_after_store(void **slot, void *value) {
  if (*slot != value) abort();
  ++stores;
}

void semispace_report(void) {
  printf("collected often: %d\n", collections > 10);
  printf("loads: %ld, stores: %ld, references overwritten: %ld\n", loads, stores, overwritten);
}
