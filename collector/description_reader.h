// Collector descriptions as JSON. docs/own-collector.md has the format.

#ifndef TENURE_COLLECTOR_DESCRIPTION_READER_H_
#define TENURE_COLLECTOR_DESCRIPTION_READER_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "collector/description.h"

namespace tenure {

// An error starts with `fileName`, and names the line or the field.
absl::StatusOr<Description> parseDescription(std::string_view text, std::string_view fileName);

// Reads the file, and registers its collector.
absl::Status registerCollectorFile(const std::string &path);

}  // namespace tenure

#endif  // TENURE_COLLECTOR_DESCRIPTION_READER_H_
