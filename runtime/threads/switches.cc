// Stands in for swapcontext, so that a stack which is left by it is suspended as by tenure_suspend.
//
// The program never says that such a stack is gone. But two suspended stacks cannot have a frame at
// one address, so each suspension ends any earlier one there.

#include <ucontext.h>

#include "runtime/base/address_map.h"
#include "runtime/base/fatal.h"
#include "runtime/platform/contexts.h"
#include "runtime/platform/interposition.h"
#include "runtime/tenure.h"
#include "runtime/threads/world.h"

#if TENURE_READS_CONTEXTS
namespace tenure {
namespace {

// These need `tableMutex`.
constinit AddressMap byFrame;
constinit Vector<TenureStack *> unused;

struct Switch {
  ucontext_t *saved;
  const ucontext_t *target;
  int result;
};

TenureStack *claimStack(Word frame) {
  TenureStack *abandoned = nullptr;
  {
    TableLock lock;
    Word &entry = byFrame[frame];
    abandoned = reinterpret_cast<TenureStack *>(entry);
    if (!abandoned && !unused.empty()) {
      entry = addressOf(unused.back());
      return unused.pop();
    }
  }
  tenure_free_stack(abandoned);
  TenureStack *stack = tenure_new_stack();
  TableLock lock;
  byFrame[frame] = addressOf(stack);
  return stack;
}

void releaseStack(Word frame, TenureStack *stack) {
  TableLock lock;
  byFrame.erase(frame);
  unused.push(stack);
}

// Out of line, so that the stand-in has no frame when it passes a call on.
[[gnu::noinline]] int suspendAndSwitch(ucontext_t *saved, const ucontext_t *target) {
  Word frame = addressOf(__builtin_frame_address(0));
  TenureStack *stack = claimStack(frame);
  Switch request = {saved, target, 0};
  auto leave = [](void *context) {
    auto &own = *static_cast<Switch *>(context);
    // A register keeps this, and so it comes back with the context even if the frame does not.
    ucontext_t *kept = own.saved;
    int result = originalSwap(kept, own.target);
    if (own.saved != kept) {
      fatal(
          "a fiber is resumed on memory that another has used meanwhile; give each fiber a stack "
          "of its own, and do not copy it");
    }
    own.result = result;
  };
  tenure_suspend(stack, leave, &request);
  releaseStack(frame, stack);
  return request.result;
}

}  // namespace
}  // namespace tenure

using namespace tenure;

TENURE_STAND_IN int standInSwapcontext(ucontext_t *saved,
                                       const ucontext_t *target) asm("swapcontext");
int standInSwapcontext(ucontext_t *saved, const ucontext_t *target) {
  currentMutator.noteSwitch(newStackOf(*target));
  return stopProtocol.canSuspend() ? suspendAndSwitch(saved, target) : originalSwap(saved, target);
}
#endif
