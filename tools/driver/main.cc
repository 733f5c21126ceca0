#include "llvm/Support/raw_ostream.h"
#include "tools/crash_guard.h"
#include "tools/driver/commands.h"
#include "tools/driver/serve.h"
#include "tools/working_directory.h"

namespace {

int finish(const absl::Status &status) {
  if (status.ok()) return 0;
  llvm::errs() << status.message() << "\n";
  return absl::IsInternal(status) ? tenure::kCrashStatus : 1;
}

}  // namespace

int main(int argc, char **argv) {
  tenure::CrashGuard guard("tenure");
  if (argc == 2 && argv[1] == tenure::capi::kServe) return finish(tenure::driver::serveRequest());
  tenure::enterUserWorkingDirectory();
  std::vector<std::string> arguments(argv + 1, argv + argc);
  absl::StatusOr<tenure::driver::Options> options = tenure::driver::parseOptions(arguments);
  if (!options.ok()) {
    llvm::errs() << "tenure: error: " << options.status().message() << "\nSee `tenure --help`.\n";
    return 2;
  }
  return finish(tenure::driver::execute(*options));
}
