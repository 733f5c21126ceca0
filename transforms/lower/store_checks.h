// The code that asks the runtime whether a collection will see a stored reference.

#ifndef TENURE_TRANSFORMS_LOWER_STORE_CHECKS_H_
#define TENURE_TRANSFORMS_LOWER_STORE_CHECKS_H_

#include "collector/description.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

namespace tenure {

// An instruction that stores references. `mask` is that of a masked store, or null.
struct ReferenceStore {
  llvm::Instruction *instruction;
  llvm::Value *address;  // A vector of them, for a scatter.
  llvm::Value *value;
  llvm::Value *mask;
};

class StoreChecks {
 public:
  StoreChecks(llvm::Module &module, const Description &collector);

  // Before the last of `stores`, which go through raw pointers to nearby addresses, in one block.
  void checkRawStores(llvm::ArrayRef<ReferenceStore> stores);

  // After `copy`, which has left `size` bytes at the raw pointer `to`. There is a reference every
  // `stride` bytes from `offset`.
  void checkCopy(llvm::CallBase &copy, llvm::Value *to, llvm::Value *size, uint64_t offset,
                 uint64_t stride);

  // Before the last of `stores`, which are at offsets from the reference `object`, in one block.
  void checkSlots(llvm::ArrayRef<ReferenceStore> stores, llvm::Value *object);

 private:
  uint64_t nextKnownRange();
  llvm::Value *locationOf(const llvm::Instruction &instruction);
  void call(llvm::IRBuilderBase &builder, llvm::StringRef name,
            llvm::SmallVector<llvm::Value *, 6> arguments, const llvm::Instruction &subject);
  llvm::Function *helper(llvm::Function &caller, llvm::StringRef name, llvm::FunctionType *type,
                         bool isFiltered);
  void filterStore(llvm::IRBuilderBase &builder, llvm::Function &filter) const;

  llvm::Module &module_;
  const Description &collector_;
  uint64_t sites_;
  llvm::StringMap<llvm::Value *> locations_;
  llvm::StringMap<llvm::Function *> helpers_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_STORE_CHECKS_H_
