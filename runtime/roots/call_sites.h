// The call sites of all images, by return address.

#ifndef TENURE_RUNTIME_ROOTS_CALL_SITES_H_
#define TENURE_RUNTIME_ROOTS_CALL_SITES_H_

#include "runtime/roots/frame_table.h"

namespace tenure {

// It needs the world's lock, and the result is good until that is released. It ends the program if
// a table is not sound.
const FrameIndex &indexCallSites();

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_CALL_SITES_H_
