// Shows the runtime each module that the JIT links, for as long as the JIT holds it.

#ifndef TENURE_JIT_REGISTRAR_H_
#define TENURE_JIT_REGISTRAR_H_

#include <memory>
#include <mutex>
#include <vector>

#include "collector/description.h"
#include "jit/claim_table.h"
#include "jit/lasting_data.h"
#include "llvm/ExecutionEngine/Orc/LinkGraphLinkingLayer.h"

namespace tenure::jit {

// Beside the ABI's sections, a module has these: the roots of its lasting data, and the argument of
// LastingData::fill. The second is never empty, and so marks a managed module.
inline constexpr llvm::StringLiteral kLastingRootsSection = "tenure_lasting_roots";
inline constexpr llvm::StringLiteral kInitialValuesSection = "tenure_initial_values";

// Blocks, each with the address that it is to be moved to.
using FixedAddresses = std::vector<std::pair<llvm::jitlink::Block *, llvm::orc::ExecutorAddr>>;

class Registrar : public llvm::orc::LinkGraphLinkingLayer::Plugin {
 public:
  using Link = llvm::orc::MaterializationResponsibility;

  LayoutTable &layouts() { return layouts_; }
  ClaimTable &claims() { return claims_; }

  // Announces a managed module, before it is linked.
  void expect(Link &link, const Description &collector, LastingData lasting);

  void modifyPassConfig(Link &link, llvm::jitlink::LinkGraph &graph,
                        llvm::jitlink::PassConfiguration &passes) override;
  llvm::Error notifyEmitted(Link &link) override;
  llvm::Error notifyFailed(Link &link) override;
  llvm::Error notifyRemovingResources(llvm::orc::JITDylib &library, Owner owner) override;
  void notifyTransferringResources(llvm::orc::JITDylib &library, Owner to, Owner from) override;

 private:
  struct Pending {
    LastingData lasting;
    TenureImage image;
    TenureImage lastingImage;
    const char *const *initialValues = nullptr;
    FixedAddresses lastingSymbols;
  };

  std::unique_ptr<Pending> take(Link &link);

  LayoutTable layouts_;
  ClaimTable claims_;
  std::mutex mutex_;
  llvm::DenseMap<Link *, std::unique_ptr<Pending>> pending_;
  llvm::DenseMap<Owner, std::vector<std::unique_ptr<TenureImage>>> images_;
};

}  // namespace tenure::jit

#endif  // TENURE_JIT_REGISTRAR_H_
