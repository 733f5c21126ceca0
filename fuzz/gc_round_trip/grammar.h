// The parts of a generated module, as patterns. In one, a backquote and a letter stand for a part.

#ifndef TENURE_FUZZ_GC_ROUND_TRIP_GRAMMAR_H_
#define TENURE_FUZZ_GC_ROUND_TRIP_GRAMMAR_H_

#include <span>
#include <string_view>

namespace tenure::fuzz {

using Patterns = std::span<const std::string_view>;

// The writer itself fills in these:
//   `R `P `I `D `C   a reference, a pointer, an i64, a double or an i1 that is in scope
//   `S `s            any string, with its quotes or without
//   `#               a number that is this pattern's own
//   `d `A            the number of the function's subprogram, or of this pattern's own DIAssignID
// The first pattern for any other letter leads to no further choice.
Patterns patternsFor(char letter);

// Lines of a function. One that starts with a value's letter and " = " defines such a value.
extern const Patterns kInstructions;
extern const Patterns kInstructionsThatNeedGc;
extern const Patterns kDebugRecords;  // For a function that has a subprogram.

extern const Patterns kTopLevel;

// What translation refuses. It is top-level.
extern const Patterns kRefusals;

// What all of those may use.
extern const std::string_view kDeclarations;

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_GC_ROUND_TRIP_GRAMMAR_H_
