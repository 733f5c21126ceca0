// Tenure's passes as part of LLVM's pipelines.

#ifndef TENURE_TRANSFORMS_PIPELINE_H_
#define TENURE_TRANSFORMS_PIPELINE_H_

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
class PassBuilder;
}  // namespace llvm

namespace tenure {

// Makes every default pipeline that `builder` builds compile managed IR, at any level, and lets it
// parse `tenure<O2>` and the name of each pass. A pipeline that comes before link-time optimization
// packs the module, and the one at the link lowers it.
//
// Errors go to the LLVMContext's handler, as a tenure::Diagnostic. The module is useless after one.
void registerPasses(llvm::PassBuilder &builder);

// Gives the collector `name` to all that uses the default one.
void retargetCollector(llvm::Module &module, llvm::StringRef name);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_PIPELINE_H_
