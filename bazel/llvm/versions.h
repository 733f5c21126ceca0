// What differs between the versions of LLVM that Tenure builds with.

#ifndef TENURE_BAZEL_LLVM_VERSIONS_H_
#define TENURE_BAZEL_LLVM_VERSIONS_H_

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace tenure {

// MLIR's parser may read #llvm.fastmath as #arith.fastmath, and likewise for overflow.
inline constexpr bool kMlirConfusesFlagAttributes = LLVM_VERSION_MAJOR < 22;

// What an import interface's getSupportedMetadata returns.
using MetadataKinds = std::conditional_t<(LLVM_VERSION_MAJOR >= 22), llvm::SmallVector<unsigned>,
                                         llvm::ArrayRef<unsigned>>;

inline llvm::SCEVExpander makeExpander(llvm::ScalarEvolution &evolution, const char *name) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::SCEVExpander(evolution, name);
#else
  return llvm::SCEVExpander(evolution, evolution.getDataLayout(), name);
#endif
}

// `out` is an llvm::MCStreamer, and the next two are expressions.
void emitRelocation(auto &out, const auto &place, const char *kind, const auto *target) {
#if LLVM_VERSION_MAJOR >= 22
  out.emitRelocDirective(place, kind, target);
#else
  out.emitRelocDirective(place, kind, target, {}, *out.getContext().getSubtargetInfo());
#endif
}

// `compiler` is a clang::CompilerInstance. It reads real files, and does not own `consumer`.
void createDiagnostics(auto &compiler, auto &consumer) {
#if LLVM_VERSION_MAJOR >= 22
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics(&consumer, false);
#else
  compiler.createDiagnostics(*llvm::vfs::getRealFileSystem(), &consumer, false);
#endif
}

}  // namespace tenure

#endif  // TENURE_BAZEL_LLVM_VERSIONS_H_
