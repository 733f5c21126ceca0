// The driver's errors. The message of a failed absl::Status is the whole text for the user.
// Its code is kInternal if a program crashed.

#ifndef TENURE_TOOLS_DRIVER_ERRORS_H_
#define TENURE_TOOLS_DRIVER_ERRORS_H_

#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "collector/errors.h"

namespace tenure::driver {

// For text that already has its locations.
inline absl::Status failure(std::string_view text) {
  return absl::InvalidArgumentError(absl::StripTrailingAsciiWhitespace(text));
}

// `location` is a file, or "tenure".
template <typename... Parts>
absl::Status failureIn(std::string_view location, const Parts &...message) {
  return failure(errorText(location, absl::StrCat(message...)));
}

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_ERRORS_H_
