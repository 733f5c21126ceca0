// Generates programs that have no undefined behaviour, print no address, and soon end.
//
// Each defines the functions that runner/main.cc calls.

#ifndef TENURE_FUZZ_PROGRAMS_PROGRAMS_H_
#define TENURE_FUZZ_PROGRAMS_PROGRAMS_H_

#include <string>

#include "fuzz/support/choices.h"

namespace tenure::fuzz {

// What a program stores in a volatile local that nothing reads. As a reference it is an immediate.
inline constexpr uint64_t kMarkedValue = 0x5EED'0000'BEEF'0001;

struct Program {
  std::string text;
  bool hasLargeObject = false;  // Too slow to move at every allocation.
  bool hasTraceFunction = false;
  std::string fault;  // If set, it breaks the contract in this way, and must be refused.
};

Program generateCProgram(Choices &choices);
Program generateIrProgram(Choices &choices);
Program generateDialectProgram(Choices &choices);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_PROGRAMS_H_
