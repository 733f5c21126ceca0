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

#define TENURE_ABI_VERSION 3

#define TENURE_FRAMES_SECTION "tenure_frames_v3"
#define TENURE_ROOTS_SECTION "tenure_roots_v3"
#define TENURE_THUNKS_SECTION "tenure_thunks_v3"

// Each runtime library defines this prefix followed by its name, with '_' for '-'.
#define TENURE_LINK_SYMBOL_PREFIX "tenure_abi_v3_for_"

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

// `count` slots of one kind, `stride` bytes apart, from `offset`.
typedef struct TenureRun {
  uint32_t offset;
  uint32_t stride;
  uint32_t count;
  // 0 for references, and 1 if they may point into the middle of an object. A layout with the flag
  // TENURE_LAYOUT_WORDS also has the kinds below.
  uint32_t interior;
} TenureRun;

enum {
  // Any bits. What the low 48 point into stays alive and in place.
  TENURE_RUN_AMBIGUOUS = 2,
  // Plus the index of a guard. While that holds, the low 48 bits may point into an object.
  TENURE_RUN_GUARDED = 3,
};

// It holds if (word & mask) == value, for the word that is `distance` bytes from the slot. For a
// NaN box that is the slot itself, and for a variant it is the word that has the tag.
typedef struct TenureGuard {
  uint64_t mask;
  uint64_t value;
  int32_t distance;
  uint32_t flags;
} TenureGuard;

enum {
  TENURE_GUARD_AND_NEXT = 1,    // The next guard must hold too.
  TENURE_GUARD_IMMEDIATES = 2,  // The slot may hold an immediate, which is no address.
};

enum {
  TENURE_LAYOUT_TAIL = 1,         // Objects have a count, and that many elements.
  TENURE_LAYOUT_OVERALIGNED = 2,  // `alignment` is above 8.
  TENURE_LAYOUT_INTERIOR = 4,     // Some run is interior.
  TENURE_LAYOUT_WIDE = 8,         // The fixed part has a slot that `fixed_mask` cannot name.
  TENURE_LAYOUT_WORDS = 16,       // Some run is ambiguous or guarded.
};

// A fixed part and a repeated tail. `fixed_runs` and then `tail_runs` TenureRuns follow it in
// memory, the latter with offsets from the start of an element. Its TenureGuards follow those.
typedef struct __attribute__((aligned(TENURE_LAYOUT_ALIGNMENT))) TenureLayout {
  const void *word;     // The language's.
  uint64_t fixed_mask;  // Bit i is set if word i is a reference. Unused if the layout is wide, or
                        // has words.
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
//              u(runs << 1 | whether there are derived pointers) (offset u(count))...
//              [u(derived) (offset offset(its base))...]

enum {
  TENURE_AREA_REFERENCES = 0,
  TENURE_AREA_PINS = 1,            // Any bits. What they point into stays alive and in place.
  TENURE_AREA_BLOCKS = 2,          // The head of a list of dynamic areas.
  TENURE_AREA_RETURN_ADDRESS = 3,  // Holds it, in a frame where tail calls displace it.
  TENURE_AREA_WATERMARK = 4,       // The collector's own word. Each new frame has cleared it.
  // Added to a kind, if only its own frame ever writes the area.
  TENURE_AREA_PRIVATE = 8,
};

// A dynamic area: stack memory with references, at no constant frame offset.
typedef struct TenureStackBlock {
  struct TenureStackBlock *next;
  const TenureLayout *layout;  // Its tail describes an element. Null: every word is a pin.
  void *data;
  uint64_t size;
} TenureStackBlock;

// Global roots -----------------------------------------------------------------------------------

// What a module's code needs of the collector. A program has the traits of all its modules.
enum {
  // A reference may be held as an integer. Every root then pins, by its low 48 bits.
  TENURE_TRAIT_WORDS = 1,
  TENURE_TRAIT_AMBIGUOUS = 2,      // Heap objects have ambiguous runs.
  TENURE_TRAIT_TORN_VARIANTS = 4,  // A tag may disagree with its payload, which is then ambiguous.
  TENURE_TRAIT_INTERIOR = 8,       // Any heap slot may point into an object, and is ambiguous.
  TENURE_TRAIT_RECOVERS = 16,      // It calls tenure_recover.
  TENURE_KNOWN_TRAITS = 31,
};

// An entry of TENURE_ROOTS_SECTION. One with no address has a module's traits in `stride`.
typedef struct TenureGlobalRoot {
  void *address;  // For a thread-local, a function that returns the calling thread's address.
  uint32_t stride;
  uint32_t count;
  uint64_t is_thread_local;
} TenureGlobalRoot;

// Returns a block: zeroed memory outside the heap, with an object's header. Its references are
// roots until tenure_free_block, which <tenure.h> declares. Neither function collects.
void *tenure_alloc_block(const TenureLayout *layout, uint64_t count);

// Makes memory a root until it is removed by its start, as for a coroutine's frame. The tail of
// `layout` describes it. With no layout, every word is a pin. Neither function collects.
void tenure_add_root(void *start, uint64_t size, const TenureLayout *layout);
void tenure_remove_root(void *start);

// For such a root that is a C++ exception: a destructor that runs the given one, and removes it.
typedef void TenureDestructor(void *);
TenureDestructor *tenure_wrap_destructor(void *start, TenureDestructor *destructor);

// Exceptions that carry a reference. The second takes the one that a landing pad has got, and ends
// it. Functions with such pads have the third as their personality.
void tenure_throw(void *reference);
void *tenure_catch(void *exception);
int tenure_personality(int version, int actions, uint64_t kind, void *exception, void *context);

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
  void *function;        // The one that is called. The wrapper sets it first, for messages.
} TenureEntry;

typedef struct TenureThread {
  uintptr_t cursor;  // [cursor, limit) is zeroed memory that this thread may allocate.
  uintptr_t limit;
  // Zero in managed code. Otherwise the frame pointer of the function that managed code called
  // last, from which another thread may walk this stack.
  uintptr_t exit_frame;
  uintptr_t stop_requested;
  TenureEntry *entry;  // The innermost.
  // The words that managed code last returned to native code. They pin, so that they are still good
  // if that code is the thunk of a managed caller.
  uintptr_t returned[4];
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

// On `tenure`: returns zeroed memory for young objects of `size` bytes in all, at most 8 KiB. It
// may collect. The caller writes their headers before its next safepoint.
void *tenure_reserve(uint64_t size);

// memmove and zeroing for memory that may hold references, barriers included. Neither collects.
void tenure_copy(void *to, const void *from, uint64_t size);
void tenure_clear(void *to, uint64_t size);

// On `tenure`, these take the place of those two, of memmove and of memset, above this size. They
// poll as they go, like tenure_deferrable_poll.
enum { TENURE_LONG_COPY = 256 * 1024 };
void tenure_long_copy(void *to, const void *from, uint64_t size);
void tenure_long_fill(void *to, int byte, uint64_t size);

typedef struct TenureRange {
  uintptr_t start;
  uintptr_t size;
} TenureRange;

// The address of the object that `number` points into has left as a number, and must not change.
// Compiled code calls this and the next only if the low 48 bits are in `tenure_heap`.
void tenure_expose(uintptr_t number);
// Ends the program unless `number` is such an address, and its object lives. `location` is text.
void tenure_recover(uintptr_t number, const char *location);
extern TenureRange tenure_heap;

// The barrier of `tenure` has its slow path for a slot outside the first range, where all is young,
// and a value inside the second, where some is. The last function is for a word that may be a
// reference, in a slot that may be plain data.
extern TenureRange tenure_young[2];
void tenure_remember(void *slot, void *value);
void tenure_remember_word(void *slot, uintptr_t word);

// Checks that a collection will see a reference that is about to be stored. Each ends the program
// if it will not, and none collects. `frame` is the caller's frame pointer, and `location` is text.
//
// A store through a raw pointer needs no call if its slot is in one of the thread's known ranges.
// The call may change the one that it is given, and the first, which is for the thread's stack.
enum { TENURE_KNOWN_ROOT_RANGES = 32 };
extern __thread TenureRange tenure_known_roots[TENURE_KNOWN_ROOT_RANGES]
    __attribute__((tls_model("initial-exec")));
void tenure_check_store(uintptr_t slot, uintptr_t value, TenureRange *known, uintptr_t frame,
                        const char *location);
// The same after a copy, for the slots from `first` that are `stride` bytes apart, up to `end`.
void tenure_check_copy(uintptr_t first, uint64_t stride, uintptr_t end, TenureRange *known,
                       uintptr_t frame, const char *location);
// For a store through `object`, which is in the heap and may have a tail. The call may set `passed`
// to a header, and this store then needs no call for an object that has that one.
void tenure_check_slot(uintptr_t slot, uintptr_t value, uintptr_t object, uintptr_t *passed,
                       uintptr_t frame, const char *location);

// The barriers of `tenure-checked`.
void *tenure_checked_load(void *slot, void *stored);
void *tenure_checked_encode(void *slot, void *value);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // TENURE_COLLECTOR_ABI_H_
