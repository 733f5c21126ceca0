// Upstream's dialects of tensors, buffers, vectors and tasks, on the managed heap.

#ifndef TENURE_DIALECT_BUFFERS_PASSES_H_
#define TENURE_DIALECT_BUFFERS_PASSES_H_

#include <memory>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace tenure::gc {

// affine, async, bufferization, complex, linalg, memref, tensor and vector.
void registerBufferDialects(mlir::DialectRegistry &registry);

// Their own passes, and the next two.
void registerBufferPasses();

// --gc-manage-buffers: moves every memref of the default memory space to the managed one.
std::unique_ptr<mlir::Pass> createManageBuffersPass();

// --gc-lower-buffers: lowers all those dialects but memref and complex, as far as the module has
// them. With a collector, tensors become managed buffers.
std::unique_ptr<mlir::Pass> createLowerBuffersPass(bool hasCollector = true);

// Steps of that pass. The first rewrites what upstream's lowering cannot do with references.
mlir::LogicalResult prepareMemRefs(mlir::ModuleOp module);

// For async.runtime operations whose references are counted.
void keepAsyncValuesInBlocks(mlir::ModuleOp module);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_BUFFERS_PASSES_H_
