// A generated program prints the same, compiled by Tenure and run under stress on each moving
// collector, as it does unoptimized on a heap that never collects.

#include "fuzz/support/harness.h"

#include "fuzz/programs/trial.h"

namespace tenure::fuzz {
namespace {

void run(std::string_view input) {
  Choices choices(input);
  tryProgram(choices);
}

}  // namespace

const Harness kHarness = {run};

}  // namespace tenure::fuzz
