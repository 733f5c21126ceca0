// The type that a copying or filling loop moves, by all that the loop shows of it.

#ifndef TENURE_TRANSFORMS_OPTIMIZE_MOVED_TYPES_H_
#define TENURE_TRANSFORMS_OPTIMIZE_MOVED_TYPES_H_

#include "llvm/IR/GCStrategy.h"
#include "transforms/analysis/copies.h"
#include "transforms/optimize/strided_writes.h"

namespace tenure {

class MovedTypes {
 public:
  // `function` has a `gc` name that LLVM knows.
  MovedTypes(llvm::Function &function, llvm::ScalarEvolution &evolution);

  // Whether the function's strategy may take some pointer in `type` for a reference.
  bool mayHoldReferences(llvm::Type *type) const;

  // What one iteration moves. Null if the loop does not show that, or contradicts itself.
  llvm::Type *of(const WriteGroup &group);

 private:
  llvm::Type *of(const StridedWrite &write);
  llvm::Type *byStatedTypes(const StridedWrite &write, llvm::ArrayRef<llvm::Type *> stated) const;
  llvm::Type *byAllTypes(const StridedWrite &write, llvm::ArrayRef<llvm::Type *> stated,
                         uint64_t bytes);
  bool hasUsualReferences(const StridedWrite &write, llvm::ArrayRef<llvm::Type *> stated) const;

  llvm::LLVMContext &context_;
  const llvm::DataLayout &layout_;
  llvm::ScalarEvolution &evolution_;
  std::unique_ptr<llvm::GCStrategy> strategy_;
  ContentAnalysis contents_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_OPTIMIZE_MOVED_TYPES_H_
