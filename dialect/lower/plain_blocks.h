// Blocks with no runtime: gc.allocmem and gc.freemem as calls to libc, or to the program's own
// allocator.

#ifndef TENURE_DIALECT_LOWER_PLAIN_BLOCKS_H_
#define TENURE_DIALECT_LOWER_PLAIN_BLOCKS_H_

#include "dialect/lower/patterns.h"
#include "dialect/lowering.h"
#include "llvm/ADT/StringSet.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace tenure::gc {

class PlainBlocks {
 public:
  PlainBlocks(mlir::ModuleOp module, const Allocator &allocator)
      : module_(module), allocator_(allocator), layout_(module) {}

  // Reports all that would keep the patterns from being right. Call it before converting.
  mlir::LogicalResult check(const mlir::LLVMTypeConverter &types);

  // They take precedence over those that call the runtime, and refer to this object.
  void addPatterns(mlir::RewritePatternSet &set, const mlir::TypeConverter &types,
                   ManagedSymbols &symbols) const;

 private:
  bool usesLibc() const { return allocator_.allocate.empty(); }

  mlir::LogicalResult checkTarget(mlir::Operation *user);
  mlir::LogicalResult checkBlock(AllocMemOp op) const;
  mlir::LogicalResult checkFunction(llvm::StringRef name, mlir::LLVM::LLVMFunctionType expected,
                                    const mlir::LLVMTypeConverter &types);

  mlir::Value call(llvm::StringRef name, mlir::Type result, mlir::ValueRange arguments,
                   const Lowering &to) const;
  void endProgram(mlir::Value count, const Lowering &to) const;
  mlir::Value allocate(AllocMemOp op, mlir::Value count, const Lowering &to) const;
  void release(FreeMemOp op, mlir::Value block, const Lowering &to) const;

  mlir::ModuleOp module_;
  Allocator allocator_;
  mlir::DataLayout layout_;
  llvm::StringSet<> inModule_;  // The functions to call that need no declaration.
};

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_PLAIN_BLOCKS_H_
