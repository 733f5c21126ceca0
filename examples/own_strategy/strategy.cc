// A compiler's own strategy, as a plugin for opt and llc. Its last line asks for the same barriers
// as barriers.json does.

#include "collector/barriers.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/GCStrategy.h"

namespace {

struct Mine : llvm::GCStrategy {
  Mine() { UseStatepoints = UseRS4GC = true; }

  std::optional<bool> isGCManagedPointer(const llvm::Type *type) const override {
    return type->getPointerAddressSpace() == 1;
  }
};

llvm::GCRegistry::Add<Mine> strategy("mine", "a small generational collector");

tenure::RequireBarriers needs("mine", {.load = "readBarrier",
                                       .afterStore = "writeBarrier",
                                       .copy = "copyBarrier"});

}  // namespace
