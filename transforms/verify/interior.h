// Checks where pointers go that are not to the start of an object.

#ifndef TENURE_TRANSFORMS_VERIFY_INTERIOR_H_
#define TENURE_TRANSFORMS_VERIFY_INTERIOR_H_

#include <vector>

#include "collector/description.h"
#include "llvm/ADT/DenseSet.h"
#include "transforms/analysis/places.h"
#include "transforms/ir/diagnostics.h"

namespace tenure {

class InteriorChecker {
 public:
  InteriorChecker(const llvm::Module &module, const Description &collector, Reporter &reporter);

  // Reports what one function shows, and remembers what crosses its calls. It may be a scratch
  // copy, which the reporter knows.
  void check(const llvm::Function &function);

  // Reports what the functions show together.
  void finish();

 private:
  // An argument or the result of a call, a parameter or the result of a function, a reference in a
  // global, or an instruction that needs the start of an object.
  struct Node {
    const llvm::Value *origin = nullptr;  // What makes an interior pointer that reaches it.
    uint64_t parameters = 0;              // Those of its function that reach it.
    const llvm::Value *function = nullptr;
    const llvm::Instruction *use = nullptr;  // What may then need the start of an object.
    bool isResult = false;
    llvm::SmallVector<unsigned, 1> next = {};
  };

  // A pointer before the result of `callee` leaves its function.
  struct Stray {
    const llvm::Value *callee, *use, *offset;
  };

  const llvm::Value *originalOf(const llvm::Value *value) const;
  unsigned nodeOf(const llvm::Value *owner, int64_t index);
  std::optional<unsigned> nodeOfGlobal(const llvm::Value *address, uint64_t offset);

  void checkCall(const llvm::CallBase &call);
  void checkStore(const llvm::Instruction &store, const llvm::Value *part,
                  const llvm::Value *address, std::optional<Place> place, uint64_t offset,
                  size_t depth);
  void checkStray(const llvm::Instruction &use, const llvm::Value *pointer);

  // Adds what `value` is made from to a node. If `followsCalls` is false, only its offsets count.
  void feed(const llvm::Value *value, unsigned node, uint64_t tagMask, bool followsCalls);
  void require(const llvm::Instruction &use, const llvm::Value *value, uint64_t tagMask,
               bool followsCalls);

  void merge(unsigned from, unsigned to);
  void propagate();
  void reportUse(const llvm::Instruction &use, const llvm::Value *origin);
  void reportStray(const llvm::Value *use, const llvm::Value *offset);

  const llvm::DataLayout &layout_;
  const Description &collector_;
  Reporter &reporter_;
  bool checksStores_;
  const llvm::Value *function_ = nullptr;
  bool isCopy_ = false;

  std::vector<Node> nodes_;
  llvm::DenseMap<std::pair<const llvm::Value *, int64_t>, unsigned> indices_;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<const llvm::Value *>> calls_;
  llvm::SmallVector<unsigned> changed_;
  llvm::DenseSet<const llvm::Value *> allocators_;  // They return only new objects.
  llvm::SmallVector<Stray> strays_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_VERIFY_INTERIOR_H_
