// Compares the claims of a program's files. The linker would refuse the same files, but it knows no
// lines and no remedy, and does not look into shared libraries.

#ifndef TENURE_TOOLS_DRIVER_AGREEMENT_H_
#define TENURE_TOOLS_DRIVER_AGREEMENT_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "collector/claims/claim.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "tools/driver/system.h"

namespace tenure::driver {

class Agreement {
 public:
  // Each fails if a claim contradicts one of an earlier file.
  absl::Status add(const std::string &path, std::vector<Claim> claims);
  absl::Status addObject(llvm::MemoryBufferRef object);

  // An object that keeps the claims in a shared library. It takes no memory at run time.
  std::string recordForLibrary(const std::string &triple) const;

  // Compares the claims with such records in `inputs`, for the symbols that `linked` and a library
  // take from each other.
  absl::Status checkLibraries(llvm::StringRef linked, const Words &inputs) const;

 private:
  struct Made {
    Claim claim;
    std::string path;
  };

  // The error, or nothing.
  std::string contradiction(const Made &later) const;

  llvm::StringMap<Made> made_;
};

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_AGREEMENT_H_
