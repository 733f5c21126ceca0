// Where the references of a function are live, for tenure-statepoints.

#ifndef TENURE_TRANSFORMS_FRAMES_LIVENESS_H_
#define TENURE_TRANSFORMS_FRAMES_LIVENESS_H_

#include <optional>

#include "llvm/ADT/SparseBitVector.h"
#include "llvm/IR/Instructions.h"

namespace tenure {

// A call that becomes a statepoint.
bool isSite(const llvm::Instruction &instruction);

// One that is no slow path, such as those of allocations and polls are.
bool isHotSite(const llvm::Instruction &instruction);

// A call of setjmp, by whose second return any object may have moved.
bool mayReturnTwice(const llvm::Instruction &instruction);

// What tenure.keep_alive has become: a use that needs no value.
bool onlyKeepsAlive(const llvm::Instruction &instruction);

// Some references of a function, by number.
class Numbering {
 public:
  unsigned add(llvm::Value &value) {
    auto [entry, isNew] = numbers_.try_emplace(&value, values_.size());
    if (isNew) values_.push_back(&value);
    return entry->second;
  }
  void setBase(unsigned derived, unsigned base) { bases_[derived] = base; }

  size_t size() const { return values_.size(); }
  llvm::Value *operator[](unsigned number) const { return values_[number]; }
  std::optional<unsigned> find(const llvm::Value *value) const { return lookUp(numbers_, value); }
  std::optional<unsigned> baseOf(unsigned number) const { return lookUp(bases_, number); }

 private:
  template <typename Key>
  static std::optional<unsigned> lookUp(const llvm::DenseMap<Key, unsigned> &map, Key key) {
    auto found = map.find(key);
    return found == map.end() ? std::nullopt : std::optional(found->second);
  }

  llvm::SmallVector<llvm::Value *> values_;
  llvm::DenseMap<const llvm::Value *, unsigned> numbers_;
  llvm::DenseMap<unsigned, unsigned> bases_;
};

using NumberSet = llvm::SparseBitVector<>;

class Liveness {
 public:
  enum class Kind {
    kAnywhere,    // It may be used later, or be the base of a derived pointer that may.
    kInRegister,  // Its value may be needed before the next hot site.
  };

  // `blocks` are all of the function's, in reverse post-order.
  Liveness(llvm::ArrayRef<llvm::BasicBlock *> blocks, const Numbering &references, Kind kind);

  // Just after the block's phis.
  const NumberSet &atStart(const llvm::BasicBlock &block) const { return atStart_.at(&block); }
  NumberSet atEnd(const llvm::BasicBlock &block) const;

  // Turns what is live after `instruction` into what is live before it. `onLastUse` gets each
  // reference that this adds.
  void stepBack(const llvm::Instruction &instruction, NumberSet &live,
                llvm::function_ref<void(unsigned)> onLastUse = {}) const;

 private:
  void use(const llvm::Value *value, NumberSet &live,
           llvm::function_ref<void(unsigned)> onLastUse) const;

  const Numbering &references_;
  Kind kind_;
  llvm::DenseMap<const llvm::BasicBlock *, NumberSet> atStart_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_FRAMES_LIVENESS_H_
