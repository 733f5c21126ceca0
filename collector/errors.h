// The form of an error that is about a whole file, for each library and tool.

#ifndef TENURE_COLLECTOR_ERRORS_H_
#define TENURE_COLLECTOR_ERRORS_H_

#include <string>

#include "llvm/Support/Error.h"

namespace tenure {

// `location` is a file, with whatever narrows that down, or the name of a tool.
inline std::string errorText(const llvm::Twine &location, const llvm::Twine &message) {
  return (location + ": error: " + message).str();
}

inline llvm::Error errorIn(const llvm::Twine &location, const llvm::Twine &message) {
  return llvm::createStringError(llvm::Twine(errorText(location, message)));
}

}  // namespace tenure

#endif  // TENURE_COLLECTOR_ERRORS_H_
