// Compares the claims of a JIT's modules, as a linker does those of a program's files.

#ifndef TENURE_JIT_CLAIM_TABLE_H_
#define TENURE_JIT_CLAIM_TABLE_H_

#include <mutex>
#include <vector>

#include "collector/claims/claim.h"
#include "jit/lasting_data.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Target/TargetMachine.h"

namespace tenure::jit {

// Those of a prepared module, which stays as it is.
llvm::Expected<std::vector<Claim>> claimsOf(const llvm::Module &module,
                                            llvm::TargetMachine &target);

class ClaimTable {
 public:
  // Fails, and adds none, if one contradicts a claim of a module that the JIT still holds.
  llvm::Error add(Owner owner, llvm::StringRef module, std::vector<Claim> claims);
  void remove(Owner owner);
  void changeOwner(Owner from, Owner to);

 private:
  struct Held {
    Claim claim;
    size_t holders = 0;
  };

  std::mutex mutex_;
  llvm::StringMap<Held> held_;  // By the claim's symbol.
  llvm::DenseMap<Owner, std::vector<llvm::StringMapEntry<Held> *>> owned_;
};

}  // namespace tenure::jit

#endif  // TENURE_JIT_CLAIM_TABLE_H_
