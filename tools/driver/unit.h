// One MLIR or LLVM input on its way to an object file.

#ifndef TENURE_TOOLS_DRIVER_UNIT_H_
#define TENURE_TOOLS_DRIVER_UNIT_H_

#include <map>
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

  // Links in the bitcode of more packed modules.
  absl::Status add(llvm::MemoryBufferRef packed);

  // Names a module that has several inputs in it. In a shared library, the loader may still give
  // any of them another definition of what it takes from the others.
  void treatAsJoined();

  // The `gc` name that the module uses, if any.
  std::string collectorName() const;
  bool isCompiled() const;  // Lowered or packed, for that collector.
  bool isManaged() const;
  bool definesMain() const;
  bool callsMlirSupport() const;  // Whether it declares a function of one of MLIR's own libraries.

  // Why the module must be compiled by itself, or "".
  std::string whyApart() const;

  // Modules can be linked only if they agree on each of these that they both have.
  std::map<std::string, std::string> flags() const;

  // Adds the claims of the module, even if it is native, and returns them.
  std::vector<Claim> stateClaims();

  // Each of these is the last thing to do with a unit.
  absl::Status check();
  absl::StatusOr<std::string> pack();  // Bitcode for a link.
  absl::StatusOr<std::string> compile(Emit emit);
  // What capi/request.h asks for, if the module compiles. What would end the process of a JIT, such
  // as an intrinsic that the target lacks, ends this one.
  absl::StatusOr<std::string> tryForJit();

 private:
  bool keepsDebugInfo() const;
  absl::Status runToPacked(bool optimizes);
  absl::StatusOr<std::string> compileToLibrary();
  absl::Status readLibraries();
  absl::Status lower();

  const Input &input_;
  const Options &options_;
  std::string errors_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::TargetMachine> target_;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_UNIT_H_
