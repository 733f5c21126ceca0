// Which references may be to an object that was allocated by its size alone, as an array of bytes.
//
// This is a guess, and decides only where a check is worth its cost.

#ifndef TENURE_TRANSFORMS_LOWER_UNTYPED_OBJECTS_H_
#define TENURE_TRANSFORMS_LOWER_UNTYPED_OBJECTS_H_

#include "llvm/ADT/SmallSet.h"
#include "llvm/IR/Module.h"
#include "transforms/lower/origins.h"

namespace tenure {

class UntypedObjects {
 public:
  UntypedObjects(llvm::Module &module, OriginAnalysis &origins);

  bool mayBe(const llvm::Value *reference);

 private:
  bool hasSizeOfRecord(const llvm::CallBase &call);

  OriginAnalysis &origins_;
  llvm::SmallSet<int64_t, 4> fields_;  // The offsets at which the module stores such objects.
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_LOWER_UNTYPED_OBJECTS_H_
