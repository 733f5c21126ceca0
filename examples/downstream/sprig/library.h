// What the compiler and the library agree on.

#ifndef SPRIG_LIBRARY_H_
#define SPRIG_LIBRARY_H_

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// A value is nil, which is null; an integer, which is an immediate; or an object whose layout has
// one of these as its word.
enum SprigKind { kSprigPair = 1, kSprigString, kSprigVector, kSprigClosure };

// Calls `entry`, a compiled function of no arguments, and prints its result if `shows` and that is
// not nil. Returns false after reporting an error.
bool sprig_run(void *entry, bool shows);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // SPRIG_LIBRARY_H_
