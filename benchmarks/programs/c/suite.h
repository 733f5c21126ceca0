// Lets one source run on Tenure, on Boehm's collector (ON_BOEHM), on mimalloc (ON_MIMALLOC) and on
// calloc (ON_CALLOC).
//
// A program sets every field itself, but for those of NEW_NULLS, and frees by hand if FREES is 1.
// NEW_RECORD, NEW_DATA and NEW_BYTES are for objects that hold no references.

#ifndef TENURE_BENCHMARKS_PROGRAMS_C_SUITE_H_
#define TENURE_BENCHMARKS_PROGRAMS_C_SUITE_H_

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(ON_BOEHM)

#include <gc/gc.h>
#define ALLOCATE(size) GC_MALLOC(size)
#define ALLOCATE_DATA(size) GC_MALLOC_ATOMIC(size)
#define NEW_NULLS(T, count) NEW_REFS(T, count)

#elif defined(ON_MIMALLOC)

#include <mimalloc.h>
#define ALLOCATE(size) mi_malloc(size)
#define ALLOCATE_DATA(size) mi_malloc(size)
#define NEW_NULLS(T, count) ((T *)mi_calloc(count, sizeof(T)))
#define FREES 1
#define FREE(object) mi_free(object)

#elif defined(ON_CALLOC)

#define ALLOCATE(size) calloc(1, size)
#define ALLOCATE_DATA(size) calloc(1, size)
#define NEW_NULLS(T, count) NEW_REFS(T, count)

#endif

#ifdef ALLOCATE

#define MANAGED_FILE extern char isManaged
#define REF(T) __typeof__(T *)
#define NEW(T) ((T *)ALLOCATE(sizeof(T)))
#define NEW_REFS(T, count) ((T *)ALLOCATE(sizeof(T) * (count)))
#define NEW_RECORD(T) ((T *)ALLOCATE_DATA(sizeof(T)))
#define NEW_DATA(T, count) ((T *)ALLOCATE_DATA(sizeof(T) * (count)))
#define NEW_BYTES(T, count) ((T *)ALLOCATE_DATA(sizeof(T) + (count)))
#define COPY(to, from, count) memmove(to, from, sizeof *(to) * (count))

#else

#include <tenure.h>
#define MANAGED_FILE TENURE_GC_FILE
#define REF(T) TENURE_REF(T)
#define NEW(T) TENURE_NEW(T)
#define NEW_REFS(T, count) TENURE_NEW_ARRAY(T, count)
#define NEW_NULLS(T, count) TENURE_NEW_ARRAY(T, count)
#define NEW_RECORD(T) TENURE_NEW(T)
#define NEW_DATA(T, count) TENURE_NEW_ARRAY(T, count)
#define NEW_BYTES(T, count) TENURE_NEW_FLEXIBLE(T, count)
#define COPY(to, from, count) TENURE_COPY(to, from, count)

#endif

#ifndef FREES
#define FREES 0
#define FREE(object) ((void)0)
#endif

// Marks where the most data is alive, for the one build that measures that.
#ifdef MEASURES_LIVE
#define AT_PEAK() tenure_collect()
#define AT_FIRST_PEAK()                \
  do {                                 \
    static bool isMeasured;            \
    if (!isMeasured) tenure_collect(); \
    isMeasured = true;                 \
  } while (0)
#else
#define AT_PEAK() ((void)0)
#define AT_FIRST_PEAK() ((void)0)
#endif

static inline long argumentAt(int index, int argc, char **argv, long otherwise) {
  return index < argc ? strtol(argv[index], NULL, 10) : otherwise;
}

// 23 random bits.
static inline long nextRandom(long *state) {
  *state = (*state * 1103515245 + 12345) & 0x7fffffff;
  return *state >> 8;
}

#endif  // TENURE_BENCHMARKS_PROGRAMS_C_SUITE_H_
