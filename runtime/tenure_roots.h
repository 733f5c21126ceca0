// Root finding for a collector of your own. See docs/own-collector.md.

#ifndef TENURE_ROOTS_H_
#define TENURE_ROOTS_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TenureRoot {
  uintptr_t *slot;  // To move the object, store `value` plus the distance moved here.
  uintptr_t value;  // With its tag bits. It may point into an object, or one past its end.
  int pins;         // If set, `value` may be any bits: keep its object in place, and store nothing.
} TenureRoot;

typedef void TenureCollectFunction(TenureRoot *roots, size_t count, void *context);

// Stops the other threads, and calls `collect` with every root that points into the `size` bytes
// at `heap`, or just past them. A range that would wrap ends with the address space, so null and
// SIZE_MAX ask for all roots. Null is never one. Pointers derived from a root follow it when
// `collect` returns.
//
// `frame` is __builtin_frame_address(0) in the function that managed code called.
void tenure_with_roots(void *frame, void *heap, size_t size, TenureCollectFunction *collect,
                       void *context);

// The same in steps. The first stops the other threads, and returns how many have run managed code
// and have not ended, the caller's among them. They go on when the same thread calls the last,
// which it must do before it returns to managed code. Derived pointers follow their roots then.
size_t tenure_stop_threads(void *frame);
void tenure_resume_threads(void);

// Between those, these give the roots of one thread, and the roots that belong to no thread. The
// array has `*count` of them, and lasts until the same part is scanned again or the threads resume.
// Any thread may call the first, and several at once with different indexes.
TenureRoot *tenure_scan_thread(size_t index, void *heap, size_t size, size_t *count);
TenureRoot *tenure_scan_shared(void *heap, size_t size, size_t *count);

// Calls `function`, while the thread counts as stopped: tenure_with_roots on another thread does
// not wait for it. Take the collector's locks this way. Objects may move before this returns, and
// `function` must not touch them. `frame` is as above.
void tenure_while_stopped(void *frame, void (*function)(void *context), void *context);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // TENURE_ROOTS_H_
