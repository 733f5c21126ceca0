// It reads version 3 of the format, for one module whose frames have a fixed size. A real collector
// would index the records by their return addresses.

#include "stack_maps.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t version, functions, constants, records;
} Header;

typedef struct {
  uint64_t address, frameSize, records;
} Function;

typedef struct {
  uint8_t kind, unused;
  uint16_t size, base_register, padding;
  int32_t offset;  // Or the value of a constant.
} Location;

typedef struct {
  uint64_t id;
  uint32_t offset;
  uint16_t flags, count;
  Location locations[];
} Record;

enum { kInFrame = 3 };

// LLVM makes this symbol local, unless the module says otherwise.
extern const Header stack_maps __asm__("__LLVM_StackMaps");

// A statepoint has no live-out registers, so only their count and padding follow the locations.
static const Record *next(const Record *record) {
  uintptr_t end = (uintptr_t)(record->locations + record->count);
  return (const Record *)((end + 7) / 8 * 8 + 8);
}

static const Record *findRecord(uintptr_t returnAddress, uint64_t *frameSize) {
  const Function *function = (const Function *)(&stack_maps + 1);
  const Function *end = function + stack_maps.functions;
  const Record *record = (const Record *)((const uint64_t *)end + stack_maps.constants);
  for (; function != end; ++function) {
    *frameSize = function->frameSize;
    for (uint64_t i = 0; i < function->records; ++i, record = next(record)) {
      if (function->address + record->offset == returnAddress) return record;
    }
  }
  return NULL;
}

// After three constants and the deopt values come pairs of a base and a pointer derived from it.
// Pairs may share slots, so all are read before any is written.
static void updateFrame(char *stack, const Record *record, void *(*move)(void *)) {
  size_t first = 3 + record->locations[2].offset;
  char *moved[record->count];
  for (size_t i = first; i < record->count; i += 2) {
    const Location *pair = &record->locations[i];
    if (pair[0].kind != kInFrame) continue;
    char *base = *(char **)(stack + pair[0].offset), *derived = *(char **)(stack + pair[1].offset);
    moved[i] = move(base);
    moved[i + 1] = moved[i] + (derived - base);
  }
  for (size_t i = first; i < record->count; i += 2) {
    const Location *pair = &record->locations[i];
    if (pair[0].kind != kInFrame) continue;
    *(char **)(stack + pair[0].offset) = moved[i];
    *(char **)(stack + pair[1].offset) = moved[i + 1];
  }
}

void updateStack(void *frame, void *(*move)(void *object)) {
  char *stack = (char *)frame + 16;
  uint64_t frameSize = 0;
  for (const Record *record; (record = findRecord(((uintptr_t *)stack)[-1], &frameSize));
       stack += frameSize + 8) {
    updateFrame(stack, record, move);
  }
}
