// What the C library's functions do with the pointers that they are given.

#ifndef TENURE_TRANSFORMS_C_LIBRARY_FUNCTIONS_H_
#define TENURE_TRANSFORMS_C_LIBRARY_FUNCTIONS_H_

#include <optional>

#include "llvm/ADT/StringRef.h"

namespace tenure {

struct LibraryFunction {
  enum Kind {
    kUnknown,
    kBorrows,          // It has done with them when it returns.
    kReturnsArgument,  // The same, but its result may point into one.
    kKeeps,
    kFrees,
  } kind = kUnknown;
  bool isLeaf = false;             // It neither blocks nor calls back.
  bool isBulk = false;             // It is a copy or a fill, which the passes replace by their own.
  unsigned returned = 0;           // The argument that its result points into.
  unsigned firstKept = 0;          // It only borrows the arguments before this one.
  std::optional<unsigned> cursor;  // A `char **` that it leaves pointing into an argument.
};

// `name` is that in the source, or that of the symbol.
LibraryFunction libraryFunctionNamed(llvm::StringRef name);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_C_LIBRARY_FUNCTIONS_H_
