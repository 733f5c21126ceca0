// Lays one type over another, as a gc.cast does, to find a reference that no collector would see.

#ifndef TENURE_DIALECT_OVERLAY_H_
#define TENURE_DIALECT_OVERLAY_H_

#include <cstdint>

#include "mlir/IR/Types.h"

namespace tenure::gc {

struct Overlay {
  enum class Verdict : uint8_t { kSound, kReferenceOverData, kTooIntricate };

  Verdict verdict = Verdict::kSound;
  uint64_t offset = 0;  // Of the first such reference, in bytes.
};

// Whether `view` has a reference where `declared` has plain data. Padding is not data, nor is what
// lies past the end of `declared` or in an incomplete part of it. A tail has no end.
Overlay overlay(mlir::Type view, mlir::Type declared);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_OVERLAY_H_
