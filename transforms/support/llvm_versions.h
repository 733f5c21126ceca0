// What differs between the versions of LLVM that Tenure builds with.

#ifndef TENURE_TRANSFORMS_SUPPORT_LLVM_VERSIONS_H_
#define TENURE_TRANSFORMS_SUPPORT_LLVM_VERSIONS_H_

#include "llvm/Config/llvm-config.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace tenure {

inline llvm::SCEVExpander makeExpander(llvm::ScalarEvolution &evolution, const char *name) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::SCEVExpander(evolution, name);
#else
  return llvm::SCEVExpander(evolution, evolution.getDataLayout(), name);
#endif
}

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_SUPPORT_LLVM_VERSIONS_H_
