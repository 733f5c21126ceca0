// Ends the process with a message and a documented status when LLVM or Tenure cannot go on.

#ifndef TENURE_TOOLS_CRASH_GUARD_H_
#define TENURE_TOOLS_CRASH_GUARD_H_

#include <csignal>
#include <string>
#include <vector>

#include "llvm/Support/MemoryBufferRef.h"

namespace tenure {

// The exit status after a crash. It is EX_SOFTWARE of <sysexits.h>.
inline constexpr int kCrashStatus = 70;

// While one lives, a crash of its thread gives kCrashStatus. LLVM's fatal errors, which are how it
// refuses some input, give 1, and so does a lack of memory. The message names `location`, and the
// output files that LLVM knows of are removed. Guards nest, and the innermost counts.
class CrashGuard {
 public:
  explicit CrashGuard(std::string location);
  CrashGuard(const CrashGuard &) = delete;
  CrashGuard &operator=(const CrashGuard &) = delete;
  ~CrashGuard();

 private:
  std::string location_;
  const std::string *outerLocation_;
  std::vector<char> signalStack_;  // The fault may be that the thread's own is full.
  stack_t outerStack_ = {};
};

// The readers of bitcode and bytecode trust their input. So if `input` is one of those, a crash
// while this lives means that it is damaged, and the status is 1.
class DecodingScope {
 public:
  explicit DecodingScope(llvm::MemoryBufferRef input);
  DecodingScope(const DecodingScope &) = delete;
  DecodingScope &operator=(const DecodingScope &) = delete;
  ~DecodingScope();
};

}  // namespace tenure

#endif  // TENURE_TOOLS_CRASH_GUARD_H_
