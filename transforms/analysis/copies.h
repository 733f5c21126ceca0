// Bulk copies and fills of memory that may hold references.

#ifndef TENURE_TRANSFORMS_ANALYSIS_COPIES_H_
#define TENURE_TRANSFORMS_ANALYSIS_COPIES_H_

#include <optional>

#include "collector/description.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "transforms/analysis/places.h"

namespace tenure {

// A memcpy, memmove or memset intrinsic, plain or element-atomic, or an abstract copy or clear.
struct BulkOperation {
  static std::optional<BulkOperation> of(llvm::Instruction &instruction);

  // Replaces the call by an abstract operation, which the optimizer will not take apart.
  llvm::CallInst *makeAbstract() const;

  // The target, and the source if there is one.
  llvm::SmallVector<llvm::Value *, 2> sides() const;
  bool touchesHeap() const;

  // The `elementtype`s that its pointers have.
  llvm::SmallVector<llvm::Type *, 2> tags() const;

  llvm::CallBase *call;
  llvm::Value *to;
  llvm::Value *from;  // Null for a fill.
  llvm::Value *byte;  // Null for a copy.
  llvm::Value *size;
  bool isVolatile;
  uint32_t atomicSize;  // The size of the units that must stay whole, or 0.
};

// The type with references that an abstract copy moves, if that was known when it was made.
llvm::Type *copiedType(const llvm::Instruction &copy);

// What a bulk operation moves, as far as the IR shows.
struct Contents {
  enum Kind { kPlain, kTyped, kUnknown } kind;
  Place place = {};  // For kTyped: a type with references.
};

class ContentAnalysis {
 public:
  explicit ContentAnalysis(llvm::Function &function) : function_(function) {}

  // By the `elementtype` tag, or else by the types of the two sides.
  Contents of(const BulkOperation &operation);

  // Whether the memory is declared to hold no references, and that can be believed.
  bool isPlain(const llvm::Value *pointer, const llvm::Value *size);

  const llvm::SmallSetVector<llvm::Value *, 8> &untypedSlots();

 private:
  std::optional<Place> credibleDeclaredPlace(const llvm::Value *pointer);

  llvm::Function &function_;
  std::optional<llvm::SmallSetVector<llvm::Value *, 8>> untypedSlots_;
};

// A bulk operation whose contents are known to hold references, if there is one.
const llvm::Instruction *findCopyOfReferences(llvm::Function &function);

// How an operation is kept safe from the optimizer, and given its barriers.
enum class Plan {
  kKeep,
  kInline,
  kAbstract,
  kLoop,        // The collector has barriers, and no function for this.
  kImpossible,  // The same, and the type is unknown.
};
Plan planFor(const BulkOperation &operation, const Contents &contents,
             const Description &collector);

std::string impossibleCopyMessage(const Description &collector);

void carryOut(Plan plan, const BulkOperation &operation, const Contents &contents);

// After the optimizer: calls the collector's function for an abstract operation, if one is due.
void lowerBulk(const BulkOperation &operation, const Description &collector);

// Whether loads and stores would be better than a call.
bool isShort(const BulkOperation &operation);

// Whether it moves references to or from a small stack slot. LLVM's statepoints know of no root in
// memory, so a compiler that uses them counts on SROA to take the slot apart, which a call
// prevents.
bool keepsSlotWhole(const BulkOperation &operation, const Contents &contents);

// Replaces the operation by a plain memmove or memset.
void replaceByIntrinsic(const BulkOperation &operation);

// Replaces an operation of constant size by loads and stores that keep each reference typed. With
// no type in `place`, they move words.
void expandInline(const BulkOperation &operation, const Place &place);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_COPIES_H_
