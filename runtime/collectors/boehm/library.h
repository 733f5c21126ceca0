// Boehm's headers, as this runtime uses them.

#ifndef TENURE_RUNTIME_COLLECTORS_BOEHM_LIBRARY_H_
#define TENURE_RUNTIME_COLLECTORS_BOEHM_LIBRARY_H_

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

#endif  // TENURE_RUNTIME_COLLECTORS_BOEHM_LIBRARY_H_
