// What the IR shows of the type of the memory that a pointer addresses.

#ifndef TENURE_TRANSFORMS_ANALYSIS_PLACES_H_
#define TENURE_TRANSFORMS_ANALYSIS_PLACES_H_

#include <optional>

#include "llvm/IR/Instructions.h"
#include "transforms/ir/slots.h"

namespace tenure {

// `offset` bytes into a `type`, with every variable index taken as zero.
struct Place {
  llvm::Type *type;
  uint64_t offset;
  bool repeats;  // Whether more values of the type may follow it.

  SlotKind kindAt(uint64_t distance, const llvm::DataLayout &layout) const;
};

// The pointer that `pointer` is computed from by offsets and casts.
const llvm::Value *baseOf(const llvm::Value *pointer);

// The type of a stack slot, a global, a byval or sret argument, or a new object or block; else
// null.
llvm::Type *declaredTypeOf(const llvm::Value &base);

// By the declared type of the base. This is how the collector sees the memory.
std::optional<Place> declaredPlace(const llvm::Value *pointer, const llvm::DataLayout &layout);

// By the type through which the address is computed, if that holds references. Addressing through a
// plain type shows nothing: front ends step through objects as bytes or words.
std::optional<Place> addressedPlace(const llvm::Value *pointer, const llvm::DataLayout &layout);

// Whether such a place says what the `bytes` at it hold. It says nothing past one value of its
// type.
bool describes(const Place &addressed, uint64_t bytes, const llvm::DataLayout &layout);

// Whether some reference of a `type` at `place` lies outside every reference slot.
bool storesReferenceAsData(llvm::Type *type, const Place &place, const llvm::DataLayout &layout);

inline constexpr uint64_t kMaxInspectedSize = 4096;

// Whether a reference slot starts in the `size` bytes at `place`. It is true if those are more than
// kMaxInspectedSize or unknown, and the type has references at all.
bool coversReferences(const Place &place, const llvm::Value *size, const llvm::DataLayout &layout);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_PLACES_H_
