// Generates a function of casts, address operations and variants, with safepoints between them.

#ifndef TENURE_FUZZ_FOLD_IDEMPOTENCE_CHAINS_H_
#define TENURE_FUZZ_FOLD_IDEMPOTENCE_CHAINS_H_

#include <string>

#include "fuzz/support/choices.h"

namespace tenure::fuzz {

std::string generateChains(Choices &choices);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_FOLD_IDEMPOTENCE_CHAINS_H_
