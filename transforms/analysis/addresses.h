// Following the address of an object once it has been cast to an integer or a raw pointer.

#ifndef TENURE_TRANSFORMS_ANALYSIS_ADDRESSES_H_
#define TENURE_TRANSFORMS_ANALYSIS_ADDRESSES_H_

#include "collector/description.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"

namespace tenure {

// Whether `value` casts a reference that may point into the heap to an integer or a raw pointer.
bool takesAddress(const llvm::Value &value);

// Whether `value` casts an integer or a raw pointer to a reference.
bool makesReference(const llvm::Value &value);

// Whether the user of `use`, an address, gives the same result wherever the object is: it reads tag
// bits, untags an immediate, or compares with a constant.
bool ignoresAddress(const llvm::Use &use);

// Whether `value` is certain to match the collector's pattern for immediates.
bool isKnownImmediate(const llvm::Value &value, const Description &collector,
                      const llvm::DataLayout &layout);

// The values of a function from which an object's address could be recovered.
class AddressFlow {
 public:
  struct Address {
    const llvm::Instruction *source;  // A cast that it comes from.
    bool isVerbatim;                  // It was offset or tagged at most, not shifted or mixed.
  };

  AddressFlow(llvm::Function &function, llvm::function_ref<bool(const llvm::Value &)> isSource);

  const llvm::MapVector<const llvm::Value *, Address> &all() const { return addresses_; }
  bool contains(const llvm::Value *value) const { return addresses_.contains(value); }

  // Whether the user of `use`, an address, takes it over from that operand.
  bool carries(const llvm::Use &use) const { return carriers_.contains(&use); }

 private:
  void spread(llvm::ArrayRef<llvm::Instruction *> sources,
              const llvm::MapVector<const llvm::Value *, Address> &possible);

  llvm::MapVector<const llvm::Value *, Address> addresses_;
  llvm::DenseSet<const llvm::Use *> carriers_;
};

// Whether the module keeps references where only its trace functions find them.
bool hidesReferences(const llvm::Module &module);

// Whether the module uses llvm.gcroot, llvm.gcread or llvm.gcwrite, or did before protection. Those
// take raw pointers, so in such a module a raw pointer may be a reference.
bool usesRawReferences(const llvm::Module &module);
void recordRawReferences(llvm::Module &module);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_ANALYSIS_ADDRESSES_H_
