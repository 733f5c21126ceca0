// The llvm::GCStrategy of each described collector, and the registry of descriptions.

#ifndef TENURE_COLLECTOR_STRATEGY_H_
#define TENURE_COLLECTOR_STRATEGY_H_

#include <memory>

#include "collector/description.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/GCStrategy.h"
#include "llvm/Support/Error.h"

namespace tenure {

class Strategy : public llvm::GCStrategy {
 public:
  // `description` is null for a strategy that LLVM knows and that has said nothing to Tenure, such
  // as "statepoint-example". It gets no barriers.
  explicit Strategy(const Description *description);

  const Description *description() const { return description_; }

  bool requiresLoadBarriers() const { return description_ && description_->requiresLoadBarriers(); }
  bool requiresStoreBarriers() const {
    return description_ && description_->requiresStoreBarriers();
  }
  bool requiresBarriers() const { return requiresLoadBarriers() || requiresStoreBarriers(); }

  std::optional<bool> isGCManagedPointer(const llvm::Type *type) const override;

 private:
  const Description *description_;
};

// Unlike llvm::getGCStrategy, which aborts, this gives an error for an unknown name.
llvm::Expected<std::unique_ptr<Strategy>> getStrategy(llvm::StringRef name);

// Makes `description` known to Tenure's passes and to LLVM, for the rest of the process. Call it
// before any thread compiles.
llvm::Error registerCollector(Description description);

// The description of a built-in or registered collector that Tenure compiles for, or null.
const Description *findCollector(llvm::StringRef name);

// The same, or else the barriers that a compiler has stated for a strategy of its own.
const Description *findDescription(llvm::StringRef name);

// Whether any compiler has stated such barriers.
bool knowsOwnStrategy();

}  // namespace tenure

#endif  // TENURE_COLLECTOR_STRATEGY_H_
