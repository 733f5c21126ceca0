// A small generational collector on LLVM's own statepoints and stack maps, for x86-64 Linux. It has
// nothing of Tenure's runtime, and relies on three barriers.
//
// A collection copies the nursery's survivors to the old space, which is never collected. It finds
// them from the stack, and from the old slots that the write and copy barriers have remembered.
// The program may also replace an object by another, and the read barrier then redirects loads.
//
// With STRESS set in the environment, every allocation collects.

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stack_maps.h"

typedef struct Object {
  struct Object *forward;  // Its copy, or what has replaced it.
  uint64_t length;
  int64_t number;
  struct Object *slots[];
} Object;

enum { kNurseryWords = 1 << 14, kOldWords = 1 << 22 };

static uint64_t nursery[kNurseryWords], old[kOldWords];
static size_t nursery_used, old_used;

// For each word of the old space: whether it is a slot, and whether it is in `remembered`.
static bool is_slot[kOldWords], is_remembered[kOldWords];
static Object **remembered[kOldWords];
static size_t remembered_count;

static size_t wordsFor(uint64_t length) { return sizeof(Object) / 8 + length; }

static bool isYoung(const void *pointer) {
  return (uintptr_t)pointer - (uintptr_t)nursery < sizeof(nursery);
}

static void fail(const char *message) {
  fprintf(stderr, "collector: %s\n", message);
  exit(1);
}

static void remember(Object **slot) {
  size_t word = ((uintptr_t)slot - (uintptr_t)old) / 8;
  if (word >= kOldWords || !is_slot[word] || is_remembered[word] || !isYoung(*slot)) return;
  is_remembered[word] = true;
  remembered[remembered_count++] = slot;
}

Object *readBarrier(Object **slot, Object *stored) {
  (void)slot;
  while (stored && stored->forward) stored = stored->forward;
  return stored;
}

void writeBarrier(Object **slot, Object *value) {
  if (isYoung(value)) remember(slot);
}

// It is not told the type, so `remember` checks which words are slots.
void copyBarrier(void *to, const void *from, uint64_t size) {
  memmove(to, from, size);
  for (uint64_t word = 0; word < size / 8; ++word) remember((Object **)to + word);
}

static void *promote(void *reference) {
  Object *object = readBarrier(NULL, reference);
  if (!isYoung(object)) return object;
  size_t words = wordsFor(object->length);
  if (words > kOldWords - old_used) fail("the old space is full");
  Object *copy = memcpy(old + old_used, object, 8 * words);
  memset(is_slot + old_used + wordsFor(0), true, object->length);
  old_used += words;
  return object->forward = copy;
}

static void collect(void *frame) {
  size_t scanned = old_used;
  updateStack(frame, promote);
  while (remembered_count != 0) {
    Object **slot = remembered[--remembered_count];
    is_remembered[(uint64_t *)slot - old] = false;
    *slot = promote(*slot);
  }
  while (scanned < old_used) {
    Object *object = (Object *)(old + scanned);
    for (uint64_t i = 0; i < object->length; ++i) object->slots[i] = promote(object->slots[i]);
    scanned += wordsFor(object->length);
  }
  memset(nursery, 0, 8 * nursery_used);
  nursery_used = 0;
}

Object *allocate(uint64_t length, int64_t number) {
  if (length > kNurseryWords / 2) fail("an object is too large");
  if (wordsFor(length) > kNurseryWords - nursery_used || getenv("STRESS"))
    collect(__builtin_frame_address(0));
  Object *object = (Object *)(nursery + nursery_used);
  nursery_used += wordsFor(length);
  object->length = length;
  object->number = number;
  return object;
}

// From now on, a load of `object` from the heap gives `replacement`.
void replace(Object *object, Object *replacement) {
  object->forward = replacement;
  if (isYoung(object)) return;
  is_slot[(uint64_t *)object - old] = true;
  remember(&object->forward);
}
