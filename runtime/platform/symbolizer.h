// Names and source lines for addresses in the program.

#ifndef TENURE_RUNTIME_PLATFORM_SYMBOLIZER_H_
#define TENURE_RUNTIME_PLATFORM_SYMBOLIZER_H_

#include <span>

#include "runtime/base/address.h"

namespace tenure {

// Prints one line to standard error for each frame but the runtime's own. Names come from the
// symbol tables of the loaded files. Source lines come from $TENURE_ADDR2LINE, or else from
// llvm-addr2line or addr2line on the PATH, if there is one and the file has debug information.
// A setuid program runs no such tool.
//
// `frames` are return addresses, except the first if `firstIsExact`.
void printStack(std::span<void *const> frames, bool firstIsExact);

// Writes the name of the function or global that `address` is in, or "??".
void findSymbol(const void *address, std::span<char> name);

// Whether `address` is in the code or data of the program, or of a library.
bool isInLoadedFile(Word address);

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_SYMBOLIZER_H_
