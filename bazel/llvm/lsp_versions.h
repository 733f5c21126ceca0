// The reader of LSP messages, which LLVM 22 took over from MLIR.

#ifndef TENURE_BAZEL_LLVM_LSP_VERSIONS_H_
#define TENURE_BAZEL_LLVM_LSP_VERSIONS_H_

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Support/LSP/Logging.h"
#include "llvm/Support/LSP/Transport.h"
#else
#include "mlir/Tools/lsp-server-support/Logging.h"
#include "mlir/Tools/lsp-server-support/Transport.h"
#endif

namespace tenure {

#if LLVM_VERSION_MAJOR >= 22
namespace lsp = llvm::lsp;
#else
namespace lsp = mlir::lsp;
#endif

}  // namespace tenure

#endif  // TENURE_BAZEL_LLVM_LSP_VERSIONS_H_
