// The API of <tenure.h> on calloc, for stock clang: the source of the .expected files.
//
// References are ordinary pointers, and objects are never moved or freed.
//
//   clang -Icalloc json.c -o json && ./json > json.expected

#ifndef TENURE_TESTDATA_C_CALLOC_TENURE_H_
#define TENURE_TESTDATA_C_CALLOC_TENURE_H_

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Static objects have no header here, so TENURE_LENGTH works on allocated objects only. A program
// that asks for the length of a static object tests this macro.
#define TENURE_CALLOC 1

#define TENURE_GC
#define TENURE_GC_BEGIN
#define TENURE_GC_END
#define TENURE_GC_FILE _Static_assert(1, "")
#define TENURE_LEAF
#define TENURE_STATIC

#define TENURE_REF(T) __typeof__(__typeof__(T) *)
#define TENURE_INTERIOR(T) \
  struct {                 \
    TENURE_REF(T) at;      \
  }

// Returns `size` zeroed bytes, with `length` in the word before them.
static inline void *tenure_calloc(size_t size, size_t alignment, long length) {
  if (alignment < sizeof(long)) alignment = sizeof(long);
  char *memory = calloc(1, size + 2 * alignment);
  if (!memory) abort();
  memory += -(uintptr_t)memory % alignment;
  memcpy(memory + alignment - sizeof length, &length, sizeof length);
  return memory + alignment;
}

#define TENURE_NEW(T) ((TENURE_REF(T))tenure_calloc(sizeof(T), _Alignof(T), 0))
#define TENURE_NEW_ARRAY(T, n)                                                  \
  ({                                                                            \
    long tenure_n = (n);                                                        \
    (TENURE_REF(T)) tenure_calloc(sizeof(T) * tenure_n, _Alignof(T), tenure_n); \
  })

// A macro cannot find the type of a flexible member, so each element gets this many bytes.
enum { kTenureLargestFlexibleElement = 128 };
#define TENURE_NEW_FLEXIBLE(T, n)                                                       \
  ({                                                                                    \
    long tenure_n = (n);                                                                \
    (TENURE_REF(T)) tenure_calloc(sizeof(T) + kTenureLargestFlexibleElement * tenure_n, \
                                  _Alignof(T), tenure_n);                               \
  })

#define TENURE_LENGTH(ref) (((const long *)(ref))[-1])

#define TENURE_RESIZE(array, n)                                                             \
  ({                                                                                        \
    __auto_type tenure_new = TENURE_NEW_ARRAY(__typeof__(*(array)), n);                     \
    long tenure_kept = (array) ? TENURE_LENGTH(array) : 0;                                  \
    if (tenure_kept) TENURE_COPY(tenure_new, array, tenure_kept < (n) ? tenure_kept : (n)); \
    tenure_new;                                                                             \
  })
#define TENURE_STRDUP strdup
#define TENURE_STRNDUP strndup
#define tenure_strtok strtok
#define TENURE_SORT(array, n, compare) qsort(array, n, sizeof *(array), compare)
#define TENURE_RAW(ref) ((void *)(ref))
#define TENURE_FREE(ref) free((void *)(ref))
#define TENURE_KEEP_ALIVE(ref) ((void)(ref))

#define TENURE_COPY(to, from, n) ((void)memmove((to), (from), sizeof *(to) * (n)))
#define TENURE_FILL(to, value, n)                                                             \
  do {                                                                                        \
    __auto_type tenure_to = (to);                                                             \
    __typeof__(*tenure_to) tenure_value = (value);                                            \
    for (long tenure_left = (n); tenure_left > 0; tenure_left--) *tenure_to++ = tenure_value; \
  } while (0)

#define TENURE_TAG(T, integer) ((TENURE_REF(T))((uintptr_t)(integer) << 1 | 1))
#define TENURE_UNTAG(ref) ((long)(ref) >> 1)
#define TENURE_IS_IMMEDIATE(ref) ((int)((uintptr_t)(ref) & 1))

#define TENURE_PIN(name, ref) __typeof__(*(ref)) *name = (ref)

#define TENURE_NEW_BLOCK(T, n) ((TENURE_REF(T))calloc((n), sizeof(T)))
static inline void tenure_free_block(void *block) { free(block); }

static inline void tenure_collect(void) {}
static inline void tenure_safepoint(void) {}

#endif  // TENURE_TESTDATA_C_CALLOC_TENURE_H_
