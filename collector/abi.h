// What compiled code and the runtime agree on. docs/abi.md describes the same in prose.
//
// Objects built against one version must keep working. A function may be added. Any other change
// takes a new TENURE_ABI_VERSION, with new names for the sections and the link symbols.

#ifndef TENURE_COLLECTOR_ABI_H_
#define TENURE_COLLECTOR_ABI_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TENURE_ABI_VERSION 1

#define TENURE_FRAMES_SECTION "tenure_frames_v1"
#define TENURE_ROOTS_SECTION "tenure_roots_v1"
#define TENURE_THUNKS_SECTION "tenure_thunks_v1"

// Each runtime library defines this prefix followed by its name, with '_' for '-'.
#define TENURE_LINK_SYMBOL_PREFIX "tenure_abi_v1_for_"

// Objects ----------------------------------------------------------------------------------------
//
//   [count << 4 | 2]   only if the layout has a tail
//   [layout]           the header; its low four bits are the collector's
//   [payload ...]      a reference points here

enum {
  TENURE_HEADER_FLAG_BITS = 4,
  TENURE_COUNT_TAG = 2,
  TENURE_LAYOUT_ALIGNMENT = 16,
  TENURE_MAX_OBJECT_ALIGNMENT = 4096,
};

// `count` reference slots, `stride` bytes apart, from `offset`.
typedef struct TenureRun {
  uint32_t offset;
  uint32_t stride;
  uint32_t count;
  uint32_t interior;  // Whether the slots may point into the middle of an object.
} TenureRun;

enum {
  TENURE_LAYOUT_TAIL = 1,         // Objects have a count, and that many elements.
  TENURE_LAYOUT_OVERALIGNED = 2,  // `alignment` is above 8.
  TENURE_LAYOUT_INTERIOR = 4,     // Some run is interior.
  TENURE_LAYOUT_WIDE = 8,         // The fixed part has a slot that `fixed_mask` cannot name.
};

// A fixed part and a repeated tail. `fixed_runs` and then `tail_runs` TenureRuns follow it in
// memory, the latter with offsets from the start of an element.
typedef struct __attribute__((aligned(TENURE_LAYOUT_ALIGNMENT))) TenureLayout {
  const void *word;     // The language's.
  uint64_t fixed_mask;  // Bit i is set if word i is a reference. Unused if the layout is wide.
  uint32_t empty_size;  // Count, header and fixed part: the size of an object with no elements.
  uint32_t flags;
  uint32_t fixed_size;  // Where the tail starts. Without a tail, a multiple of 8.
  uint32_t element_size;
  uint32_t fixed_runs;
  uint32_t tail_runs;
  uint32_t alignment;
  uint32_t reserved;
  const char *name;
  const void *reserved_pointer;
} TenureLayout;

// What a reference slot may hold besides an address.
typedef struct TenureTagging {
  uint64_t tag_mask;  // Bits that are not part of the address. Moves keep them.
  // A value is an immediate if ((value & immediate_mask) == immediate_value) != immediate_negated.
  uint64_t immediate_mask;
  uint64_t immediate_value;
  uint64_t immediate_negated;
} TenureTagging;

// Stack tables -----------------------------------------------------------------------------------
//
// TENURE_FRAMES_SECTION is a sequence of unaligned function records. u is a ULEB128 number, and
// `offset` a frame offset: an SLEB128 count of words from the frame pointer.
//
//   function = int32 (an address in it, relative to this field)  u(areas) area...  u(sites) site...
//   area     = u(kind) offset u(stride in words) u(count)     a root at every site of the function
//   site     = u(return address, relative to the previous one, or to that address)
//              u(bases << 1 | whether there are derived pointers) offset...
//              [u(derived) (offset offset(its base))...]

enum {
  TENURE_AREA_REFERENCES = 0,
  TENURE_AREA_PINS = 1,            // Any bits. What they point into stays alive and in place.
  TENURE_AREA_BLOCKS = 2,          // The head of a list of dynamic areas.
  TENURE_AREA_RETURN_ADDRESS = 3,  // Holds it, in a frame where tail calls displace it.
};

// A dynamic area: stack memory with references, at no constant frame offset.
typedef struct TenureStackBlock {
  struct TenureStackBlock *next;
  const TenureLayout *layout;  // Its tail describes an element. Null: every word is a pin.
  void *data;
  uint64_t size;
} TenureStackBlock;

// Global roots -----------------------------------------------------------------------------------

// An entry of TENURE_ROOTS_SECTION.
typedef struct TenureGlobalRoot {
  void *address;  // For a thread-local, a function that returns the calling thread's address.
  uint32_t stride;
  uint32_t count;
  uint64_t is_thread_local;
} TenureGlobalRoot;

// Returns a block: zeroed memory outside the heap, with an object's header. Its references are
// roots until tenure_free_block, which <tenure.h> declares. Neither function collects.
void *tenure_alloc_block(const TenureLayout *layout, uint64_t count);

// An executable or shared object that has managed code. Its constructor registers this.
typedef struct TenureImage {
  const void *link_symbol;
  const char *collector;
  TenureTagging tagging;
  const uint8_t *frames_begin, *frames_end;
  const TenureGlobalRoot *roots_begin, *roots_end;
  const uint8_t *thunks_begin, *thunks_end;  // Code whose frames hold no roots.
} TenureImage;

void tenure_register_image(const TenureImage *image);

// For a JIT. No frame may be running the image's code, and it must have no thread-local roots.
void tenure_unregister_image(const TenureImage *image);

// Threads ----------------------------------------------------------------------------------------

// The value of `exit_frame` in a thread that is in native code with no managed frame under it.
#define TENURE_NO_MANAGED_FRAMES 1

// One call from native into managed code. It lives in the frame of that call's wrapper.
typedef struct TenureEntry {
  struct TenureEntry *outer;
  uintptr_t exit_frame;  // The thread's, before this call.
  uintptr_t frame;       // The wrapper's frame pointer.
} TenureEntry;

typedef struct TenureThread {
  uintptr_t cursor;  // [cursor, limit) is zeroed memory that this thread may allocate.
  uintptr_t limit;
  // Zero in managed code. Otherwise the frame pointer of the function that managed code called
  // last, from which another thread may walk this stack.
  uintptr_t exit_frame;
  uintptr_t stop_requested;
  TenureEntry *entry;  // The innermost.
} TenureThread;

extern __thread TenureThread tenure_thread __attribute__((tls_model("initial-exec")));

// These bracket a call from native into managed code, on a collector that has safepoints.
void tenure_enter(TenureEntry *entry, uintptr_t frame);
void tenure_leave(void);
// In tenure_enter's place, for code that handles no references. Only that may run in a signal
// handler.
void tenure_enter_plain(TenureEntry *entry, uintptr_t frame);

// Waits for a collection, when a native call has returned to `frame` and found `stop_requested`.
void tenure_park(uintptr_t frame);

// The same, when a poll in managed code has found it.
void tenure_poll(void);
// The same, but it does not wait while the program has trace functions. Tenure's own heaps have it.
void tenure_deferrable_poll(void);

// Follows each return of setjmp. `entry` is the thread's from before the call.
void tenure_resume(TenureEntry *entry);
// These bracket vfork, and keep other threads from collecting until the parent has its `result`.
void tenure_begin_vfork(void);
void tenure_end_vfork(int result);
// qsort, for an array that holds references. The clang plugin calls it in that one's place.
void tenure_sort_(void *elements, size_t count, size_t size,
                  int (*compare)(const void *, const void *));

// Drops the dynamic areas that llvm.stackrestore is about to free.
void tenure_pop_blocks(TenureStackBlock **head, void *stackPointer);

// Personalities, which keep the thread's state right while an exception crosses an entry wrapper
// or a native call's thunk.
int tenure_entry_personality(int version, int actions);
int tenure_exit_personality(int version, int actions);

// On a collector that scans stacks itself, this takes the place of all those. A function that
// native code can reach calls tenure_join first, if the end of its frame is above this address.
extern __thread uintptr_t tenure_known_frames __attribute__((tls_model("initial-exec")));
void tenure_join(uintptr_t frame);

// There the first comes before setjmp, and its result goes to the second after each return.
uintptr_t tenure_end_of_frames(void);
void tenure_rejoin(uintptr_t end);

// Collectors -------------------------------------------------------------------------------------

// Returns a zeroed object. It may collect.
void *tenure_allocate(const TenureLayout *layout, uint64_t count);

// memmove and zeroing for memory that may hold references, barriers included. Neither collects.
void tenure_copy(void *to, const void *from, uint64_t size);
void tenure_clear(void *to, uint64_t size);

// The young generation of `tenure`, and its barrier's slow path.
typedef struct TenureRange {
  uintptr_t start;
  uintptr_t size;
} TenureRange;
extern TenureRange tenure_young;
void tenure_remember(void *slot, void *value);

// The barriers of `tenure-checked`.
void *tenure_checked_load(void *slot, void *stored);
void *tenure_checked_encode(void *slot, void *value);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // TENURE_COLLECTOR_ABI_H_
