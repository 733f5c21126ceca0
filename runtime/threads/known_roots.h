// Each thread's cache of address ranges that are roots, which compiled code tests before it stores
// a reference through a raw pointer. collectors/store_checks/ fills it.
//
// One thread may empty another's. A range that is torn or stale only lets a store go unchecked, so
// relaxed order is enough.

#ifndef TENURE_RUNTIME_THREADS_KNOWN_ROOTS_H_
#define TENURE_RUNTIME_THREADS_KNOWN_ROOTS_H_

#include "collector/abi.h"
#include "runtime/base/address.h"

namespace tenure {

void rememberRange(TenureRange &known, Range range);

// Empties one thread's tenure_known_roots.
void forgetRanges(TenureRange *known);

}  // namespace tenure

#endif  // TENURE_RUNTIME_THREADS_KNOWN_ROOTS_H_
