// The abstract operations: calls that stand for collector work until the optimizer has run.
//
// They are ordinary declared functions, because the optimizer respects those and does not respect
// tags on its own intrinsics. Nothing defines them, so one that is left unlowered fails to link.

#ifndef TENURE_TRANSFORMS_IR_OPERATIONS_H_
#define TENURE_TRANSFORMS_IR_OPERATIONS_H_

#include <optional>

#include "llvm/IR/IRBuilder.h"

namespace tenure {

enum class Operation {
  // A front end writes these.
  kAlloc,        // ref (ptr layout, i64 count)
  kLayout,       // ptr (ref)
  kWord,         // ptr (ref)
  kLength,       // i64 (ref)
  kAllocBlock,   // ptr (ptr layout, i64 count)
  kFreeBlock,    // void (ptr)
  kSafepoint,    // void ()
  kKeepAlive,    // void (ref)
  kTag,          // ref (i64)
  kUntag,        // i64 (ref)
  kIsImmediate,  // i1 (ref)
  kPin,          // ptr (ptr slot, ref)
  kUnpin,        // void (ptr slot)
  kAllocFrame,   // ref ()
  kFrameHandle,  // ptr (ref)

  // Protection makes these.
  kAddress,     // integer or raw pointer (ref): its address at this moment
  kReference,   // ref (integer or raw pointer): the way back
  kWordCast,    // i64 (ref) or ref (integer): a pure cast, in a module that uses words
  kDifference,  // i64 (ref, ref)
  kCopy,        // void (to, from, i64 size): memmove of memory that may hold references
  kAtomicCopy,  // The same, where words must stay whole outside the heap too.
  kClear,       // void (to, i64 size)
  kPinSlot,     // void (ptr): every word of this stack slot pins what it points into
  kEscape,      // void (pointer): from here on, any call may read or write what it addresses
  kMayStop,     // void (): its native function is a safepoint for a managed caller
  kHoldFrame,   // void (ptr, i64 size, ptr layout, i1 is allocated): a root, unless it is elided
};

// On a call of tenure.safepoint: the optimizer has not seen it, so it cannot call trace functions.
inline constexpr llvm::StringLiteral kDeferrableAttribute = "tenure-deferrable";

// On such a call too: it stands in for a poll that is not deferrable, in case one is needed.
inline constexpr llvm::StringLiteral kOptionalAttribute = "tenure-optional";

// On a call of tenure.alloc: it follows another at once, and no collection comes between the two.
inline constexpr llvm::StringLiteral kMergedAttribute = "tenure-merged";

// On the result of tenure.pin: native code may keep it, so the object never moves again.
inline constexpr llvm::StringLiteral kKeptAttribute = "tenure-kept";

// On a cast of a raw pointer to a reference, which the clang plugin has found to be safe.
inline constexpr llvm::StringLiteral kAcceptedCastMetadata = "tenure.accepted";

std::optional<Operation> operationNamed(llvm::StringRef name);
std::optional<Operation> operationOf(const llvm::Value &value);

inline bool isCopy(std::optional<Operation> operation) {
  return operation == Operation::kCopy || operation == Operation::kAtomicCopy;
}

// Whether it takes a layout, and makes memory of that layout's type.
inline bool isAllocation(std::optional<Operation> operation) {
  return operation == Operation::kAlloc || operation == Operation::kAllocBlock;
}

// The names of the operations that a front end writes.
llvm::ArrayRef<llvm::StringLiteral> publicOperationNames();

// The type of an operation that a front end writes, or null for the others.
llvm::FunctionType *publicSignature(Operation operation, llvm::LLVMContext &context);

// Whether createOperation could have made this declaration.
bool isWellFormedInternal(const llvm::Function &declaration, Operation operation);

// Tells the optimizer what it may assume of the operation.
void setOperationAttributes(llvm::Function &declaration, Operation operation);

// The operations that protection makes are declared once for each signature.
llvm::CallInst *createOperation(llvm::IRBuilderBase &builder, Operation operation,
                                llvm::Type *result, llvm::ArrayRef<llvm::Value *> arguments);

// Keeps the call from counting against the inlining of its function.
void makeFreeToInline(llvm::CallInst &call);

// Erases the declarations that are no longer called.
void eraseUnusedOperations(llvm::Module &module);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_OPERATIONS_H_
