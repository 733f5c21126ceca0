// Where a pointer or a reference may come from, as far as its module shows.

#ifndef TENURE_TRANSFORMS_LOWER_ORIGINS_H_
#define TENURE_TRANSFORMS_LOWER_ORIGINS_H_

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"

namespace tenure {

// It follows choices, variables that are only loaded and stored, and the arguments and results of
// direct calls. It remembers its answers, so the module must not change meanwhile.
class OriginAnalysis {
 public:
  // An origin is a value that is followed no further. A value that has more sources than those that
  // are visible, or too many, is one itself. Null is left out.
  using Origins = llvm::SmallVector<const llvm::Value *, 2>;

  // Of the memory that `pointer` addresses, at any offset.
  const Origins &ofMemory(const llvm::Value *pointer);

  // Of the very value.
  const Origins &ofValue(const llvm::Value *value);

 private:
  struct Variable {
    llvm::SmallVector<const llvm::Value *, 2> values;
    bool hasNoOthers = true;
  };

  Origins search(const llvm::Value *start, bool passesOffsets);
  // Returns whether it has added them all.
  bool addSources(const llvm::Value &value, llvm::SmallVectorImpl<const llvm::Value *> &sources);
  const Variable &variableAt(const llvm::Value &address);
  const llvm::SmallVector<const llvm::Value *, 2> &resultsOf(const llvm::Function &function);

  llvm::DenseMap<const llvm::Value *, Origins> memories_, values_;
  llvm::DenseMap<const llvm::Value *, Variable> variables_;
  llvm::DenseMap<const llvm::Function *, llvm::SmallVector<const llvm::Value *, 2>> results_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_ORIGINS_H_
