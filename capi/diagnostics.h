// Turns what Tenure, clang, MLIR and lld print into the C API's diagnostics.

#ifndef TENURE_CAPI_DIAGNOSTICS_H_
#define TENURE_CAPI_DIAGNOSTICS_H_

#include <vector>

#include "capi/tenure_error.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/StringSaver.h"

namespace tenure::capi {

struct Handler {
  TenureDiagnosticHandler *function = nullptr;
  void *context = nullptr;
};

class Diagnostics {
 public:
  explicit Diagnostics(llvm::StringRef printed);

  const std::vector<TenureDiagnostic> &all() const { return all_; }
  void sendTo(Handler handler) const;

 private:
  llvm::BumpPtrAllocator memory_;
  std::vector<TenureDiagnostic> all_;
};

// Null for success.
TenureError *toResult(llvm::Error error, Handler handler = {});

}  // namespace tenure::capi

#endif  // TENURE_CAPI_DIAGNOSTICS_H_
