// The functions that every program has.

#ifndef SPRIG_PRIMITIVES_H_
#define SPRIG_PRIMITIVES_H_

#include <functional>

#include "sprig/values.h"

namespace sprig {

struct Primitive {
  size_t arity;
  std::function<mlir::Value(ValueBuilder &, mlir::ValueRange)> emit;
};

// Null if there is none by that name.
const Primitive *findPrimitive(llvm::StringRef name);

}  // namespace sprig

#endif  // SPRIG_PRIMITIVES_H_
