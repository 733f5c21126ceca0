// The roots of a suspended stack whose memory the program may have freed, or used again.
//
// Nothing is written there, and nothing that is read is trusted: each root only pins. So what is
// left of a dead stack can at worst keep garbage alive, until its stamp is overwritten.

#ifndef TENURE_RUNTIME_ROOTS_SUSPENDED_STACKS_H_
#define TENURE_RUNTIME_ROOTS_SUSPENDED_STACKS_H_

#include "runtime/base/function_ref.h"
#include "runtime/platform/cautious_reader.h"
#include "runtime/roots/frame_table.h"
#include "runtime/threads/safepoints/stacks.h"

namespace tenure {

enum class StackState {
  kSealed,  // Its roots change only while it runs.
  kShared,  // Other code may have the address of one.
  kGone,
};

class SuspendedStackReader {
 public:
  SuspendedStackReader(const FrameIndex &sites, FunctionRef<void(Word value)> pin)
      : sites_(sites), pin_(pin) {}

  StackState read(const TenureStack &stack);

 private:
  Word at(Word address) { return memory_.read(address).value_or(0); }
  void pinRun(Word first, size_t strideInWords, size_t count);
  void pinDynamicAreas(Word area, Range frame);
  Word pinFrame(Range frame, const CallSite &site);

  const FrameIndex &sites_;
  FunctionRef<void(Word)> pin_;
  CautiousReader memory_;
  StackState state_ = StackState::kSealed;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_SUSPENDED_STACKS_H_
