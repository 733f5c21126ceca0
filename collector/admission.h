// What a JIT asks the runtime before it registers an image, where a fault would end the process.

#ifndef TENURE_COLLECTOR_ADMISSION_H_
#define TENURE_COLLECTOR_ADMISSION_H_

#include "collector/abi.h"

extern "C" {

// The collector of the images so far, with their tagging. Null before the first.
const char *tenure_collector_in_use(TenureTagging *tagging);

// Whether a TENURE_* variable has a bad value. If so, it writes why. A runtime without a heap has
// no settings, and lacks this function.
bool tenure_has_bad_setting(char *why, size_t size);

}  // extern "C"

#endif  // TENURE_COLLECTOR_ADMISSION_H_
