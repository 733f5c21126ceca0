#include "dialect/buffers/passes.h"
#include "mlir/Conversion/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/IR/ValueBoundsOpInterfaceImpl.h"
#include "mlir/Dialect/Affine/Passes.h"
#include "mlir/Dialect/Arith/IR/ValueBoundsOpInterfaceImpl.h"
#include "mlir/Dialect/Arith/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/Arith/Transforms/BufferViewFlowOpInterfaceImpl.h"
#include "mlir/Dialect/Arith/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Async/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Pipelines/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/FuncBufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/ControlFlow/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/AllInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/IR/MemRefMemorySlot.h"
#include "mlir/Dialect/MemRef/IR/ValueBoundsOpInterfaceImpl.h"
#include "mlir/Dialect/MemRef/Transforms/AllocationOpInterfaceImpl.h"
#include "mlir/Dialect/MemRef/Transforms/BufferViewFlowOpInterfaceImpl.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/ValueBoundsOpInterfaceImpl.h"
#include "mlir/Dialect/SCF/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/SCF/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/IR/TensorInferTypeOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/IR/TensorTilingInterfaceImpl.h"
#include "mlir/Dialect/Tensor/IR/ValueBoundsOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/SubsetInsertionOpInterfaceImpl.h"
#include "mlir/Dialect/Vector/IR/ValueBoundsOpInterfaceImpl.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/SubsetOpInterfaceImpl.h"

using namespace mlir;

namespace tenure::gc {

void registerBufferDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, async::AsyncDialect, bufferization::BufferizationDialect,
                  complex::ComplexDialect, linalg::LinalgDialect, memref::MemRefDialect,
                  tensor::TensorDialect, vector::VectorDialect>();
  for (void (*add)(DialectRegistry &) : {
           affine::registerValueBoundsOpInterfaceExternalModels,
           arith::registerBufferDeallocationOpInterfaceExternalModels,
           arith::registerBufferViewFlowOpInterfaceExternalModels,
           arith::registerBufferizableOpInterfaceExternalModels,
           arith::registerValueBoundsOpInterfaceExternalModels,
           bufferization::func_ext::registerBufferizableOpInterfaceExternalModels,
           cf::registerBufferDeallocationOpInterfaceExternalModels,
           cf::registerBufferizableOpInterfaceExternalModels,
           linalg::registerAllDialectInterfaceImplementations,
           memref::registerAllocationOpInterfaceExternalModels,
           memref::registerBufferViewFlowOpInterfaceExternalModels,
           memref::registerMemorySlotExternalModels,
           memref::registerValueBoundsOpInterfaceExternalModels,
           scf::registerBufferDeallocationOpInterfaceExternalModels,
           scf::registerBufferizableOpInterfaceExternalModels,
           scf::registerValueBoundsOpInterfaceExternalModels,
           tensor::registerBufferizableOpInterfaceExternalModels,
           tensor::registerInferTypeOpInterfaceExternalModels,
           tensor::registerSubsetOpInterfaceExternalModels,
           tensor::registerTilingInterfaceExternalModels,
           tensor::registerValueBoundsOpInterfaceExternalModels,
           vector::registerBufferizableOpInterfaceExternalModels,
           vector::registerSubsetOpInterfaceExternalModels,
           vector::registerValueBoundsOpInterfaceExternalModels,
       }) {
    add(registry);
  }
}

// The conversions of memref and async to the LLVM dialect are left out: they would lose references.
void registerBufferPasses() {
  registerPass(createManageBuffersPass);
  registerPass([] { return createLowerBuffersPass(); });
  affine::registerAffinePasses();
  bufferization::registerBufferizationPasses();
  bufferization::registerBufferizationPipelines();
  memref::registerMemRefPasses();
  vector::registerVectorPasses();
  registerAsyncPasses();
  registerLinalgPasses();
  registerConvertBufferizationToMemRefPass();
  registerConvertComplexToStandardPass();
  registerConvertTensorToLinalgPass();
  registerConvertVectorToSCF();
  registerLowerAffinePass();
}

}  // namespace tenure::gc
