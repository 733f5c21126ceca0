// The verdict on a reference that is stored where no collection will look, unless a trace function
// leads it there.
//
// The runtime cannot know what memory a trace function covers, so a program that has ever had one
// may store anywhere. It may also fill the memory first, and register the function afterwards. So
// if it is linked with a way to register one, the verdict waits for the next collection.

#ifndef TENURE_RUNTIME_ROOTS_UNROOTED_STORES_H_
#define TENURE_RUNTIME_ROOTS_UNROOTED_STORES_H_

#include <cstddef>

#include "runtime/base/address.h"

namespace tenure {

struct UnrootedStore {
  const char *location;
  Word slot;
  const char *layoutName;  // Of the object in whose plain data the slot lies, or null.
  size_t offset;           // In that object.
};

// Ends the program, now or at the next collection.
void refuseStore(const UnrootedStore &store);

void noteTraceFunction();

// Whether no later store can change the verdict.
bool mayStoreAnywhere();

// Each collection starts with this, while the world is stopped.
void endCycleOfStoreChecks();

// How often that has been called. Only managed code may ask.
size_t cyclesOfStoreChecks();

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_UNROOTED_STORES_H_
