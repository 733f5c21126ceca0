// Where the references are in a value of some type, and in an object.

#ifndef TENURE_TRANSFORMS_IR_SLOTS_H_
#define TENURE_TRANSFORMS_IR_SLOTS_H_

#include <optional>
#include <string>

#include "collector/abi.h"
#include "collector/slot_kind.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalVariable.h"

namespace tenure {

// `count` slots, `stride` bytes apart, from `offset`.
struct Run {
  uint64_t offset;
  uint64_t stride;
  uint64_t count;
  SlotKind kind = SlotKind::kReference;
  llvm::SmallVector<TenureGuard, 0> guards = {};  // All must hold.
};

// Why the slots of `type` cannot be described to the runtime, or an empty string.
std::string findSlotProblem(llvm::Type *type, const llvm::DataLayout &layout);

// The slots of a type that has no such problem.
llvm::SmallVector<Run> runsOf(llvm::Type *type, const llvm::DataLayout &layout);

// What starts `offset` bytes into a `type`. An array of no elements at its end is taken to go on.
SlotKind kindAt(llvm::Type *type, uint64_t offset, const llvm::DataLayout &layout);

// Moves to the member or the element of an aggregate in which `offset` lies, if there is one.
bool enterPart(llvm::Type *&type, uint64_t &offset, const llvm::DataLayout &layout);

// An object's type, as a fixed part and a tail.
struct ObjectShape {
  llvm::Type *element = nullptr;  // Null if there is no tail.
  uint64_t fixedSize = 0;
  uint64_t count = 0;  // The length that the type gives to the tail.
};

// The tail is the array in which `type` ends. It must have no elements unless `anyLength`.
ObjectShape shapeOf(llvm::Type *type, bool anyLength, const llvm::DataLayout &layout);

// The T of a layout that a front end declared as `{ ptr, [0 x T] }`, or null.
llvm::Type *declaredObjectType(const llvm::GlobalVariable &global);

// Marks a lowered layout, and a declaration that has come with inlined code. Its type still ends in
// `[0 x T]`.
inline constexpr llvm::StringLiteral kLoweredLayoutMetadata = "tenure.lowered_layout";

// The T of a layout, before or after layouts are lowered; or null. A definition that the linker
// may replace counts too: its replacement has the same T, and only the language's word may differ.
llvm::Type *objectTypeOfLayout(const llvm::Value &value);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_SLOTS_H_
