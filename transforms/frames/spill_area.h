// The part of a frame in which references wait out the calls that may collect.

#ifndef TENURE_TRANSFORMS_FRAMES_SPILL_AREA_H_
#define TENURE_TRANSFORMS_FRAMES_SPILL_AREA_H_

#include "llvm/ADT/BitVector.h"
#include "llvm/IR/IRBuilder.h"
#include "transforms/frames/liveness.h"

namespace tenure {

// A reference has one place for as long as it is live. Definitions must be met in an order in which
// each follows those that dominate it: all that are live beside one then have their places.
class SpillArea {
 public:
  SpillArea(llvm::Function &function, const Numbering &references);

  // Moves to the start of a block. Those in `live` that have no place yet are defined there.
  void enter(const NumberSet &live);
  void define(unsigned number);
  void release(unsigned number);

  bool sharePlace(unsigned one, unsigned other) const { return places_[one] == places_[other]; }
  llvm::Value *load(llvm::IRBuilderBase &builder, unsigned number);
  void store(llvm::IRBuilderBase &builder, unsigned number, llvm::Value *value) const;

  // The operands that tell the stack table writer what is live now.
  llvm::SmallVector<llvm::Value *, 4> describe() const;

  // For when the loads that nothing uses are gone.
  void finish();

 private:
  static constexpr unsigned kNoPlace = UINT_MAX;

  unsigned wordsOf(unsigned number) const;
  unsigned choosePlace(unsigned number) const;
  void occupy(unsigned number);
  llvm::Value *addressOf(llvm::IRBuilderBase &builder, unsigned number) const;

  const Numbering &references_;
  llvm::AllocaInst *area_;
  std::vector<unsigned> places_;  // In words.
  llvm::BitVector taken_;
  llvm::BitVector bases_;  // The taken words that hold no derived pointer.
  NumberSet derived_;
  std::vector<llvm::WeakVH> loads_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_FRAMES_SPILL_AREA_H_
