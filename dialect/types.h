// The types of the gc dialect, and the questions that operations ask of them.

#ifndef TENURE_DIALECT_TYPES_H_
#define TENURE_DIALECT_TYPES_H_

#include <optional>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace tenure::gc {

namespace detail {
struct RecordTypeStorage;
struct VariantTypeStorage;

// For DataLayoutTypeInterface. A size leaves out the tail, and saturates.
llvm::TypeSize sizeInBits(mlir::Type type, const mlir::DataLayout &layout);
uint64_t alignment(mlir::Type type, const mlir::DataLayout &layout);
}  // namespace detail

using EmitError = llvm::function_ref<mlir::InFlightDiagnostic()>;

struct Field {
  mlir::StringAttr name;
  mlir::Type type;

  bool operator==(const Field &other) const { return name == other.name && type == other.type; }
};

// One case of a variant.
struct Case {
  mlir::StringAttr name;
  llvm::ArrayRef<mlir::Type> payload;
  unsigned index = 0;  // Its position in the variant.

  bool operator==(const Case &other) const {
    return name == other.name && payload == other.payload;
  }
};

class VariantLayout;

}  // namespace tenure::gc

#define GET_TYPEDEF_CLASSES
#include "dialect/types.h.inc"

namespace tenure::gc {

// What a !gc.ref, !gc.ptr or !gc.heap addresses. Null for any other type.
mlir::Type referentOf(mlir::Type address);

// The type of the address of a `member` of what `address` addresses.
mlir::Type memberAddress(mlir::Type address, mlir::Type member);

// The name of a record or a variant. Empty for any other type.
llvm::StringRef nameOf(mlir::Type type);

// Whether `type` is a record or a variant, and has its body.
bool hasBody(mlir::Type type);

// The case of that name, if `type` is a variant that has it. Null after an error.
const Case *requireCase(mlir::Type type, mlir::StringAttr name, EmitError emitError);

// The dynamic array that `type` is or ends in, or null.
ArrayType tailOf(mlir::Type type);

// The array that `gc.element` indexes: `type` itself, or its tail, or null.
ArrayType indexedArrayOf(mlir::Type type);

// Checks that `type` has a layout. Any referent may be named, but only a complete one is used.
mlir::LogicalResult verifyComplete(mlir::Type type, EmitError emitError);

// Checks that `type` is complete and has no tail, so that a value of it can be held.
mlir::LogicalResult verifyFixedSize(mlir::Type type, EmitError emitError);

// In bytes, as an element of an array. The size leaves out a tail, and saturates.
uint64_t sizeInMemory(mlir::Type type, const mlir::DataLayout &layout);
uint64_t alignmentInMemory(mlir::Type type, const mlir::DataLayout &layout);

// Whether a value of `type` has a slot that the collector must see.
bool holdsReferences(mlir::Type type);

// The T of a generator's type, !gc.ref<() -> T>. Null for any other type.
mlir::Type productOf(mlir::Type generator);

// Whether `type` is a memref in the managed memory space, which is 1.
bool isManagedMemRef(mlir::Type type);

// That, or a memref whose elements hold references.
bool concernsCollector(mlir::Type type);

// Whether `type` is a ranked memref whose elements are known to lie in order, with no gaps.
bool isContiguousMemRef(mlir::Type type);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_TYPES_H_
