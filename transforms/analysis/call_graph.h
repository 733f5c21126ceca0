// Which calls of a module may be recursive.

#ifndef TENURE_TRANSFORMS_ANALYSIS_CALL_GRAPH_H_
#define TENURE_TRANSFORMS_ANALYSIS_CALL_GRAPH_H_

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace tenure {

// The definition that `call` is sure to run as this module has compiled it, or null. Another
// image's or file's copy of a function does the same, but may allocate or poll where this one does
// not.
llvm::Function *certainCallee(const llvm::CallBase &call);

// The strongly connected components of the call graph.
class Components {
 public:
  explicit Components(llvm::Module &module);

  // The definitions, each after those that it calls, unless they call it too.
  llvm::ArrayRef<llvm::Function *> calleesFirst() const { return order_; }

  // Whether a call of managed code lies on a cycle, is indirect, or leaves the module.
  bool mayRecurse(const llvm::CallBase &call) const;

  // Whether the call may lead to a safepoint that the optimizer cannot see into, such as an
  // allocation. It has then left everything in memory for the call.
  bool isOpaque(const llvm::CallBase &call) const;

 private:
  std::vector<llvm::Function *> order_;
  llvm::DenseMap<const llvm::Function *, size_t> numbers_;
  std::vector<bool> isOpaque_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_CALL_GRAPH_H_
