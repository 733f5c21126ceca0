// Lowers a module that uses the gc dialect to the LLVM dialect: to managed IR, or to plain IR.

#ifndef TENURE_DIALECT_LOWERING_H_
#define TENURE_DIALECT_LOWERING_H_

#include <string>

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class DialectRegistry;
class OpPassManager;
}  // namespace mlir

namespace tenure::gc {

// The gc dialect, and every dialect that a program may mix with it.
void registerDialects(mlir::DialectRegistry &registry);

// The names of the functions behind blocks when there is no collector. Leave all empty for libc's.
struct Allocator {
  std::string allocate;         // Like malloc.
  std::string alignedAllocate;  // Like aligned_alloc. Only a type aligned above 16 bytes needs it.
  std::string free;             // Like free. It is never given null.
};

struct LoweringOptions {
  bool optimize = false;  // Forwards stores, and takes objects that do not escape off the heap.
  bool remarks = false;   // Says why each other object stays there.

  // The result needs neither Tenure's LLVM passes nor its runtime. What would is an error.
  bool noCollector = false;
  Allocator allocator = {};  // Only with noCollector.
};

// Adds passes on a builtin.module that leave only the LLVM dialect, or fail with a located error.
void buildLowerToLlvmPipeline(mlir::OpPassManager &passes, const LoweringOptions &options = {});

// Runs those passes, unless the module has only the LLVM dialect already. Either way, a module that
// names no target gets the host's.
mlir::LogicalResult lowerToLlvm(mlir::ModuleOp module, const LoweringOptions &options = {});

// Registers the dialect's passes, and the conversions of upstream's that go with them. Call it
// before mlir::registerTransformsPasses, and `inline` is Tenure's bounded inliner.
void registerPasses();

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWERING_H_
