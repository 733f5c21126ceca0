// The dialect's types in DWARF, as the C types that have their layouts.

#ifndef TENURE_TOOLS_DRIVER_DEBUG_TYPES_H_
#define TENURE_TOOLS_DRIVER_DEBUG_TYPES_H_

#include "dialect/types.h"
#include "llvm/IR/DIBuilder.h"

namespace tenure::driver {

class DebugTypes {
 public:
  DebugTypes(llvm::DIBuilder &builder, const mlir::DataLayout &layout)
      : builder_(builder), layout_(layout) {}

  llvm::DIType *of(mlir::Type type);

 private:
  llvm::DIType *declare(mlir::Type type);
  llvm::DIType *make(mlir::Type type);
  llvm::DICompositeType *makeStruct(llvm::StringRef name, uint64_t bits);
  llvm::DIType *member(llvm::DIScope *owner, llvm::StringRef name, llvm::DIType *type,
                       uint64_t offsetInBits);
  llvm::SmallVector<llvm::Metadata *> membersOf(gc::RecordType record, llvm::DIScope *owner);
  llvm::SmallVector<llvm::Metadata *> membersOf(gc::VariantType variant, llvm::DIScope *owner);
  uint64_t bitsOf(mlir::Type type) const { return 8 * gc::sizeInMemory(type, layout_); }

  llvm::DIBuilder &builder_;
  const mlir::DataLayout &layout_;
  llvm::DenseMap<mlir::Type, llvm::DIType *> known_;
  llvm::SmallVector<mlir::Type> unfilled_;  // The records and variants that have no members yet.
};

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_DEBUG_TYPES_H_
