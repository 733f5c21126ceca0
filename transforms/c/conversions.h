// C converts between references and raw pointers. The clang plugin has accepted each conversion,
// and this makes it right.

#ifndef TENURE_TRANSFORMS_C_CONVERSIONS_H_
#define TENURE_TRANSFORMS_C_CONVERSIONS_H_

#include "transforms/ir/diagnostics.h"

namespace tenure {

void lowerConversions(llvm::Function &function, Reporter &reporter);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_C_CONVERSIONS_H_
