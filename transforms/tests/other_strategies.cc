// Strategies that compilers might have, as a plugin for the tests in own_strategy/.

#include "collector/barriers.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/GCStrategy.h"

namespace {

template <unsigned AddressSpace>
struct InAddressSpace : llvm::GCStrategy {
  InAddressSpace() { UseStatepoints = UseRS4GC = true; }

  std::optional<bool> isGCManagedPointer(const llvm::Type *type) const override {
    return type->getPointerAddressSpace() == AddressSpace;
  }
};

llvm::GCRegistry::Add<InAddressSpace<1>> silent("silent", "");
llvm::GCRegistry::Add<InAddressSpace<10>> silentInTen("silent-in-ten", "");

llvm::GCRegistry::Add<InAddressSpace<1>> tagged("tagged", "");
tenure::RequireBarriers taggedNeeds("tagged", {.onStores = true});

llvm::GCRegistry::Add<InAddressSpace<10>> taggedInTen("tagged-in-ten", "");
tenure::RequireBarriers taggedInTenNeeds("tagged-in-ten", {.onLoads = true});

llvm::GCRegistry::Add<InAddressSpace<1>> every("every", "");
tenure::RequireBarriers everyNeeds("every", {.load = "on_load",
                                             .beforeStore = "before",
                                             .afterStore = "after",
                                             .copy = "on_copy",
                                             .clear = "on_clear"});

llvm::GCRegistry::Add<InAddressSpace<1>> noBulk("no-bulk", "");
tenure::RequireBarriers noBulkNeeds("no-bulk", {.beforeStore = "before"});

}  // namespace
