// The marked types of managed IR, by which a front end describes slots that are no plain
// references.
//
// Each is a struct that starts with `[0 x ptr addrspace(1)]`, here R. The marks take no space. They
// are structural because linking merges named types of the same shape.
//
//   { R, ptr addrspace(1) }                             an interior pointer
//   { R, T }                                            each word of T is ambiguous
//   { R, [0 x [MASK x [PATTERN x {}]]], i64 }           a reference if (word & MASK) == PATTERN
//   { R, [0 x { TAG, { [N x {}], T }... }]..., ... }    a variant: it is also a T if its tag is N
//
// TAG is a struct that ends in an integer, where the variant has its tag.

#ifndef TENURE_TRANSFORMS_IR_MARKS_H_
#define TENURE_TRANSFORMS_IR_MARKS_H_

#include <string>

#include "collector/abi.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"

namespace tenure {

enum class Mark { kNone, kInterior, kAmbiguous, kBoxed, kVariant };

Mark markOf(const llvm::Type *type);

// Whether some part of `type` has one of the last three marks, or has `mark`.
bool holdsWords(const llvm::Type *type);
bool holdsMark(const llvm::Type *type, Mark mark);

// Why a marked type is wrong, or an empty string.
std::string findMarkProblem(llvm::StructType *type, const llvm::DataLayout &layout);

llvm::StructType *markAmbiguous(llvm::Type *type);

TenureGuard guardOfBox(const llvm::Type *boxed);

inline constexpr llvm::StringLiteral kTornVariantRemark =
    "a tag may be written after its payload, so all variants are ambiguous and objects are "
    "promoted "
    "in place; write the tag first, or both at once";

struct VariantCase {
  uint64_t tagOffset;
  uint64_t tagSize;
  uint64_t tag;
  llvm::Type *view;

  // For the slot that is `offset` bytes into the variant.
  TenureGuard guardAt(uint64_t offset) const;
};

llvm::SmallVector<VariantCase> casesOf(const llvm::Type *variant, const llvm::DataLayout &layout);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_MARKS_H_
