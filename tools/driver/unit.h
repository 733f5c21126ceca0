// One MLIR or LLVM input on its way to an object file.

#ifndef TENURE_TOOLS_DRIVER_UNIT_H_
#define TENURE_TOOLS_DRIVER_UNIT_H_

#include <memory>
#include <string>

#include "collector/claims/claim.h"
#include "llvm/IR/Module.h"
#include "tools/driver/files.h"
#include "tools/driver/options.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace tenure::driver {

class Unit {
 public:
  Unit(const Input &input, const Options &options);
  ~Unit();

  absl::Status load();

  // The `gc` name that the module uses, if any.
  std::string collectorName() const;
  bool isLowered() const;
  bool definesMain() const;

  // Adds the claims of the module, even if it is native, and returns them.
  std::vector<Claim> stateClaims();

  // Each of these is the last thing to do with a unit. `emit` is LLVM IR, assembly or an object.
  absl::Status check();
  absl::StatusOr<std::string> compile(Emit emit);

 private:
  const Input &input_;
  const Options &options_;
  std::string errors_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::TargetMachine> target_;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_UNIT_H_
