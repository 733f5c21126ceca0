// The driver's side of capi/request.h.

#ifndef TENURE_TOOLS_DRIVER_SERVE_H_
#define TENURE_TOOLS_DRIVER_SERVE_H_

#include "absl/status/status.h"

namespace tenure::driver {

absl::Status serveRequest();

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_SERVE_H_
