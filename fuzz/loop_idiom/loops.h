// Generates a function with a loop that copies or fills memory, or nearly does.

#ifndef TENURE_FUZZ_LOOP_IDIOM_LOOPS_H_
#define TENURE_FUZZ_LOOP_IDIOM_LOOPS_H_

#include <set>
#include <string>

#include "fuzz/support/choices.h"

namespace tenure::fuzz {

// The loop stays within this many bytes of the start of memory.
inline constexpr size_t kMemorySize = 1 << 14;

// On a copy in the loop: a bit for each of its words that is a reference. Only the harness reads
// it.
inline constexpr std::string_view kReferenceWords = "fuzz.references";

struct Strategy {
  std::string_view name;  // Empty for none.
  enum { kNoBarriers, kBarriers, kHasNotSaid } needs;
  bool isOwn = false;  // The short pipeline gives it a barrier after each store.
};

struct GeneratedLoop {
  std::string text;  // Defines @f(to, from, count, byte).
  uint64_t arguments[4];
  Strategy strategy;
  uint64_t stride;                // In bytes.
  std::set<uint64_t> references;  // Where they are in a stride.
  bool hasPadding;                // Splitting an access may then change bytes that hold nothing.
  bool isPlainIdiom;              // Nothing stands in the way of replacing it.
};

GeneratedLoop generateLoop(Choices &choices);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_LOOP_IDIOM_LOOPS_H_
