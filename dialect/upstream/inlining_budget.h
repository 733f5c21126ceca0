// Which calls are worth inlining, such that the module grows by at most a constant factor.

#ifndef TENURE_DIALECT_UPSTREAM_INLINING_BUDGET_H_
#define TENURE_DIALECT_UPSTREAM_INLINING_BUDGET_H_

#include <cstdint>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/Operation.h"

namespace tenure::gc {

// Sizes are counts of operations.
struct InliningLimits {
  uint64_t calleeSize;
  uint64_t growthFactor;        // Of each caller.
  uint64_t alwaysInlineGrowth;  // Of the whole module.
};

// The number of operations in `body`, or `limit + 1` if there are more than `limit`.
uint64_t countOperations(mlir::Region &body, uint64_t limit);

class InliningBudget {
 public:
  InliningBudget(mlir::Operation *module, const InliningLimits &limits);

  // Whether `call`, which is in `caller`, may take a copy of `callee`.
  bool allows(mlir::Operation *call, mlir::Region &caller, mlir::Region &callee);

  // Pays for the call that was last allowed, which proved legal.
  void spend();

 private:
  struct Account {
    uint64_t left = 0;
    int64_t movesLeft = 0;
    unsigned depth = 0;  // Of the frames that were inlined into it.
  };

  bool allowsAlwaysInline(mlir::Operation *call, mlir::Region &callee);

  InliningLimits limits_;
  llvm::DenseMap<mlir::Region *, Account> accounts_;
  llvm::DenseSet<mlir::Operation *> usedOnce_;  // Private functions that inlining would move.
  llvm::DenseSet<mlir::Operation *> endless_;   // Always-inline functions that call each other.
  llvm::DenseSet<mlir::Region *> warnedOf_;
  uint64_t alwaysInlineLeft_;

  struct {
    mlir::Operation *call;
    mlir::Region *caller;
    mlir::Region *callee;
    uint64_t *purse;  // Null if the call is free.
    uint64_t size;
  } allowed_ = {};
};

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_UPSTREAM_INLINING_BUDGET_H_
