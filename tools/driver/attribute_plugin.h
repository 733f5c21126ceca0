// Builds a plugin that adds function attributes, for the installation's clang and opt.

#ifndef TENURE_TOOLS_DRIVER_ATTRIBUTE_PLUGIN_H_
#define TENURE_TOOLS_DRIVER_ATTRIBUTE_PLUGIN_H_

#include "absl/status/status.h"
#include "tools/driver/options.h"

namespace tenure::driver {

// The inputs are C++ that includes "clang_attr/attribute.h".
absl::Status buildAttributePlugin(const Options &options);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_ATTRIBUTE_PLUGIN_H_
