// Managed C and C++, and the functions of Tenure's runtime. docs/c.md is the guide.
//
// The functions serve any C compiler. The macros need clang, with Tenure's plugin.

#ifndef TENURE_H_
#define TENURE_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Collects the whole heap.
void tenure_collect(void);

// Keeps the object that `reference` points into alive and in place, and returns `reference` as a
// raw pointer that is good until the matching tenure_unpin. Pins nest. Native code may read and
// write only those bytes of the object that hold no references. Pinning null, an immediate or a
// static object has no effect.
//
// TENURE_COUNTED_PIN keeps the type. In LLVM IR: declare ptr @tenure_pin(ptr addrspace(1))
void *tenure_pin(void *reference);

// Undoes one tenure_pin, given what it returned. Null is ignored.
void tenure_unpin(void *address);

// Frees a block from TENURE_NEW_BLOCK or tenure.alloc_block, whose references are then roots no
// longer. Null is ignored. Any thread may call it at any time; it keeps errno, and never collects.
void tenure_free_block(void *block);

// Handles and finalizers. tenure_references.h makes them ------------------------------------------

typedef struct TenureHandle TenureHandle;

// Any thread may call it. Null is ignored.
void tenure_free_handle(TenureHandle *handle);

// Runs the finalizers that collections have queued, on this thread, until there are none. Returns
// how many it ran.
size_t tenure_run_finalizers(void);

// From now on a thread of the runtime's runs them, after each collection that queues some. It takes
// none of the program's signals. Further calls change nothing.
//
// A program that adds finalizers does not link unless it calls one of these two.
void tenure_start_finalizer_thread(void);

// Layouts ----------------------------------------------------------------------------------------

typedef struct TenureLayout TenureLayout;

// Makes a layout, which lasts for good. `fields` and `element` have a letter for each member, laid
// out as in a C struct: r is a reference, i an interior one, a an ambiguous word, and 1, 2, 4 and 8
// are plain data of that size. Objects have a tail of elements unless `element` is null or empty.
// `word` is the language's own.
const TenureLayout *tenure_make_layout(const char *name, const char *fields, const char *element,
                                       const void *word);

// References that no layout describes ------------------------------------------------------------

typedef struct TenureVisitor TenureVisitor;

// Native code that runs during a collection, on any thread. It passes each reference of `holder` to
// tenure_visit, and returns. If it allocates, or calls more of the runtime, the program ends.
typedef void TenureTraceFunction(void *holder, TenureVisitor *visitor);

// Keeps the object of the reference in `slot` alive, and updates the slot before it returns.
void tenure_visit(TenureVisitor *visitor, void *slot);

// Each collection calls `trace` with `holder`, until the pair is removed. What it visits are roots.
void tenure_add_roots(TenureTraceFunction *trace, void *holder);
void tenure_remove_roots(TenureTraceFunction *trace, void *holder);

// Stacks that the program switches itself --------------------------------------------------------

typedef struct TenureStack TenureStack;

TenureStack *tenure_new_stack(void);

// Calls `leave`, a native function that switches to another stack, and returns once the program has
// switched back, on any thread. Meanwhile `stack` holds the roots of the stack that was left. A
// switch by swapcontext needs none of this.
void tenure_suspend(TenureStack *stack, void (*leave)(void *context), void *context);

// If it is suspended, its frames are roots no longer, and must not be resumed. Null is ignored.
void tenure_free_stack(TenureStack *stack);

// The heap ---------------------------------------------------------------------------------------

// Called when an object of `size` bytes does not fit, or with SIZE_MAX if its size overflows. It
// may drop references and return nonzero to try again, return zero to end the program, or longjmp.
typedef int TenureOutOfMemoryHandler(size_t size);

// Returns the handler before, or null.
TenureOutOfMemoryHandler *tenure_on_out_of_memory(TenureOutOfMemoryHandler *handler);

// Later releases only add members at the end.
typedef struct TenureStatistics {
  uint64_t allocated_bytes;
  uint64_t moved_bytes;
  uint64_t minor_collections;
  uint64_t major_collections;
  uint64_t peak_heap_bytes;
  uint64_t pause_nanoseconds;
  uint64_t longest_pause_nanoseconds;
  uint64_t heap_bytes;
  uint64_t live_bytes;  // As of the last major collection.
  uint64_t limit_bytes;
  // What has kept objects from moving. The first two are summed over the minor collections.
  uint64_t pinned_objects;
  uint64_t ambiguous_words;  // Those in the heap that pointed to a young object.
  uint64_t exposed_objects;  // Their addresses left as numbers.
  uint64_t promoted_in_place_bytes;
  // The rest are only for the collector `tenure`.
  uint64_t marking_slices;           // The pauses that only marked a part of the old generation.
  uint64_t full_collections;         // The major collections that were made to finish in one pause.
  uint64_t parallel_marked_bytes;    // What several workers marked together.
  uint64_t busiest_worker_bytes;     // The largest share of that, summed over the collections.
  uint64_t background_marked_bytes;  // What a thread has marked while the program ran.
  uint64_t minor_root_reads;  // The frames and the root slots that minor collections have read.
} TenureStatistics;

// `size` is sizeof *statistics.
void tenure_get_statistics(TenureStatistics *statistics, size_t size);

// Collects, and writes what is alive for `tenure heap`. Returns 0, or else an errno.
int tenure_write_snapshot(const char *path);

#ifdef __cplusplus
}  // extern "C"
#endif

#if defined(__has_attribute) && __has_attribute(gc) && __has_attribute(gc_leaf)
#include "tenure_managed.h"
#include "tenure_references.h"
#else
#define TENURE_NEEDS_PLUGIN_ \
  _Pragma("GCC error \"this needs Tenure's build rules, or clang with `tenure config --cflags`\"")
#define TENURE_GC TENURE_NEEDS_PLUGIN_
#define TENURE_GC_BEGIN TENURE_NEEDS_PLUGIN_
#define TENURE_GC_FILE TENURE_NEEDS_PLUGIN_
#define TENURE_REF(...) TENURE_NEEDS_PLUGIN_ void *
#endif

#endif  // TENURE_H_
