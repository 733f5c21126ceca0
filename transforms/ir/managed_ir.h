// The vocabulary of managed IR. docs/managed-ir.md is the contract.

#ifndef TENURE_TRANSFORMS_IR_MANAGED_IR_H_
#define TENURE_TRANSFORMS_IR_MANAGED_IR_H_

#include "collector/description.h"
#include "collector/managed_names.h"
#include "collector/word_size.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace tenure {

// Types ------------------------------------------------------------------------------------------

llvm::PointerType *referenceType(llvm::LLVMContext &context);

// A reference, or a vector of them.
bool isReference(const llvm::Type *type);

// That, or an aggregate with one inside.
bool holdsReferences(const llvm::Type *type);

// The same, for one who asks at each level of a type, which would otherwise take quadratic time.
class ReferenceTypes {
 public:
  bool includes(const llvm::Type *type);

 private:
  llvm::DenseMap<const llvm::Type *, bool> known_;
};

// Modules and functions --------------------------------------------------------------------------

void neverInline(llvm::Function &function);

// The description of a function's or a module's collector, if that is one of Tenure's. A module
// that is lowered or packed has none.
const Description *collectorOf(const llvm::Function &function);
const Description *collectorOf(const llvm::Module &module);

// States the module's collector, for when no function names it.
void setCollectorFlag(llvm::Module &module, llvm::StringRef name);

// A module of nothing but data has no function to name its collector, and its globals are roots all
// the same. This gives it the default one.
void adoptModuleOfRoots(llvm::Module &module);

bool isLowered(const llvm::Module &module);

// The definitions that have one of Tenure's collectors.
llvm::SmallVector<llvm::Function *> managedFunctions(llvm::Module &module);

// Whether `function` is one that the description names as a barrier.
bool isBarrier(const llvm::Function &function, const Description &description);

// The description that decides a function's barriers: its collector's, or that of a strategy of the
// compiler's own. The barriers of such a strategy have none themselves.
const Description *descriptionOf(const llvm::Function &function);

// The definitions that have that description.
llvm::SmallVector<llvm::Function *> functionsOf(llvm::Module &module,
                                                const Description &description);

// How far the short pipeline has taken a function.
enum class BarrierStage { kInput, kProtected, kInserted };
BarrierStage barrierStageOf(const llvm::Function &function);
void setBarrierStage(llvm::Function &function, BarrierStage stage);

// An instruction that takes or makes a reference, or a stack slot for one, if there is one.
const llvm::Instruction *findReferenceUse(const llvm::Function &function);

// A snapshot, for passes that change the function as they go.
template <typename Kind, typename Predicate>
llvm::SmallVector<Kind *> collect(llvm::Function &function, Predicate wanted) {
  llvm::SmallVector<Kind *> found;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *candidate = llvm::dyn_cast<Kind>(&instruction);
    if (candidate && wanted(*candidate)) found.push_back(candidate);
  }
  return found;
}

template <typename Kind>
llvm::SmallVector<Kind *> collect(llvm::Function &function) {
  return collect<Kind>(function, [](const Kind &) { return true; });
}

// Calls ------------------------------------------------------------------------------------------

enum class CallKind {
  kLeaf,          // Never collects or blocks.
  kManaged,       // May collect.
  kNative,        // May block, and may call managed code back.
  kReturnsTwice,  // setjmp. Anything may have happened before its second return.
};

CallKind classify(const llvm::CallBase &call);

bool isReachableFromNativeCode(const llvm::Function &function);

// By its attribute, or by its name if a front end left that out.
bool returnsTwice(const llvm::Function &function);

// A call of such a function.
bool isSetjmp(const llvm::Instruction &instruction);

// Whether objects may move while `instruction` runs.
bool isSafepoint(const llvm::Instruction &instruction);

// Whether the caller's frame is certain to be gone before the callee starts.
bool isGuaranteedTailCall(const llvm::CallBase &call);

// Whether the function's calling convention lets a tail call pass more on the stack than the
// function was given. Its frame then has a gap between the return address and the saved frame
// pointer.
bool mayMoveReturnAddress(const llvm::Function &function);

void markLeaf(llvm::CallBase &call);

// The error for an intrinsic that moves references and cannot be given barriers, or "".
std::string findUnbarrieredIntrinsic(const llvm::CallBase &call);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_MANAGED_IR_H_
