// Lets a test or a fuzzer choose where marking interleaves with the program.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_STEPPING_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_STEPPING_H_

#include <cstddef>

namespace tenure {

// Makes the next pause of a major collection, and begins one if none is under way. The pause scans
// about `steps` objects, and at least one.
void stepMarking(size_t steps);

// Whether one is under way, or has kept its marks for the next. Further steps end that.
bool hasMarks();

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_STEPPING_H_
