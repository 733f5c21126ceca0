// The dynamic loader.

#ifndef TENURE_RUNTIME_PLATFORM_LOADER_H_
#define TENURE_RUNTIME_PLATFORM_LOADER_H_

namespace tenure {

// Makes dlclose leave in place the library that `address` is in, if it is in one.
void keepLoaded(const void *address);

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_LOADER_H_
