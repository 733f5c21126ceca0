// The runtime's functions that take or give references. Only managed code may call them. Include
// <tenure.h>, and not this. docs/runtime-api.md is the guide.
//
// An argument is what a heap slot may hold. The functions that are not leaves may collect.

#ifndef TENURE_REFERENCES_H_
#define TENURE_REFERENCES_H_

#ifdef TENURE_STATIC
// A leaf neither collects nor blocks. The compiler's list of them is made from the lines that start
// with this.
#define TENURE_LEAF_ __attribute__((nothrow))
#define TENURE_IN_HEAP_ TENURE_STATIC
typedef void TENURE_STATIC *TenureRef;
#else
// For the runtime itself.
#include "tenure.h"
#define TENURE_LEAF_
#define TENURE_IN_HEAP_
typedef void *TenureRef;
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Handles: native code may keep one anywhere, until tenure_free_handle ----------------------------

TENURE_LEAF_ TenureHandle *tenure_new_handle(TenureRef value);

// It does not keep its object alive, and holds null once that is unreachable.
TENURE_LEAF_ TenureHandle *tenure_new_weak_handle(TenureRef value);

TENURE_LEAF_ TenureRef tenure_get_handle(const TenureHandle *handle);
TENURE_LEAF_ void tenure_set_handle(TenureHandle *handle, TenureRef value);

// Weak references and ephemerons: objects, which are collected like any others --------------------

TenureRef tenure_new_weak(TenureRef target);

// It keeps `value` alive only for as long as something else keeps `key` alive.
TenureRef tenure_new_ephemeron(TenureRef key, TenureRef value);

// The target of a weak reference or the key of an ephemeron, or null once that is unreachable.
TENURE_LEAF_ TenureRef tenure_weak_target(TenureRef weak);
TENURE_LEAF_ TenureRef tenure_ephemeron_value(TenureRef ephemeron);

// Objects ----------------------------------------------------------------------------------------

// A managed function. An exception that leaves it ends the program.
typedef void TenureFinalizer(TenureRef object, void *context);

// Once `object` is unreachable, `finalizer` is called once: by tenure_run_finalizers, or on the
// thread of tenure_start_finalizer_thread.
TENURE_LEAF_ void tenure_add_finalizer(TenureRef object, TenureFinalizer *finalizer, void *context);

// The same for all of an object's life, whatever its tag, and different for each object.
TENURE_LEAF_ uint64_t tenure_hash(TenureRef object);

// A reference as bits for a trace function to find, and back. No safepoint may fall between the
// first and storing its result, or between loading the bits and the second.
TENURE_LEAF_ uintptr_t tenure_hide(TenureRef value);
TENURE_LEAF_ TenureRef tenure_reveal(uintptr_t bits);

// The barrier for a reference that the object's layout does not describe. Call it after each such
// store, with no safepoint between. From then on `trace` gets the object whenever it is traced.
TENURE_LEAF_ void tenure_barrier(TenureRef object, TenureTraceFunction *trace);

// A zeroed object, with `count` elements if the layout has a tail.
TenureRef tenure_new(const TenureLayout *layout, uint64_t count);

// The same, but it never moves. Unlike a pinned one, it dies when it is unreachable.
TenureRef tenure_new_fixed(const TenureLayout *layout, uint64_t count);

// Null, if `object` is null or an immediate.
TENURE_LEAF_ const TenureLayout *tenure_layout_of(TenureRef object);

// A zeroed object with that one's layout and tag.
TenureRef tenure_new_like(TenureRef object, uint64_t count);

// A shallow copy, with the same tag. Null and immediates are their own copies.
TenureRef tenure_clone(TenureRef object);

// As tenure_new, but the object starts with as many bytes of `object` as both have. That is null,
// or the start of an object with references in the same places.
TenureRef tenure_resize(TenureRef object, const TenureLayout *layout, uint64_t count);

// As strtok, with a state of its own. The latest `text` stays alive and in place.
TENURE_LEAF_ char TENURE_IN_HEAP_ *tenure_strtok(char TENURE_IN_HEAP_ *text,
                                                 const char TENURE_IN_HEAP_ *separators);

// For TENURE_RAW and TENURE_FREE.
TENURE_LEAF_ void tenure_free_(TenureRef reference);
TENURE_LEAF_ void *tenure_raw_(TenureRef reference);

// Of a fixed or static object, without its tag, or of null. It is good for as long as the object
// lives, and exposes only bytes that hold no references.
TENURE_LEAF_ void *tenure_fixed_address(TenureRef object);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // TENURE_REFERENCES_H_
