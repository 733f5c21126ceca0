// Runs a function of loops.h on an array of bytes. A pointer is an index into that.

#ifndef TENURE_FUZZ_LOOP_IDIOM_INTERPRETER_H_
#define TENURE_FUZZ_LOOP_IDIOM_INTERPRETER_H_

#include <set>
#include <vector>

#include "llvm/IR/Function.h"

namespace tenure::fuzz {

// The barriers that it knows.
inline constexpr const char *kStoreBarrier = "on_store", *kCopyBarrier = "on_copy";

// What a program could tell of a run.
struct Outcome {
  std::vector<uint8_t> memory;
  std::vector<uint64_t> atomicWidths;  // For each byte, of the last atomic write to it, or 0.
  // Each volatile or ordered access, and a hash of memory at each unknown call.
  std::vector<uint64_t> events;
  // The addresses in the heap to which a reference was written, and those that a barrier was given.
  std::set<uint64_t> slots;
  std::set<uint64_t> remembered;
};

// A memcpy whose ranges overlap is a finding, as is an access outside memory.
Outcome interpret(llvm::Function &function, llvm::ArrayRef<uint64_t> arguments);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_LOOP_IDIOM_INTERPRETER_H_
