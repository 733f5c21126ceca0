#include "runtime/threads/jumps.h"

#include <ucontext.h>

#include "collector/long_jumps.h"
#include "runtime/platform/contexts.h"
#include "runtime/platform/interposition.h"
#include "runtime/threads/world.h"

namespace tenure {
namespace {

[[noreturn]] void jump(Jump original, JumpBuffer *buffer, int value) {
  stopProtocol.abandonFramesBelow(stackPointerOf(buffer));
  originalJump(original, buffer, value);
}

}  // namespace

void watchForJumps() { findOriginalJumps(); }

}  // namespace tenure

using namespace tenure;

// A sanitizer's definition takes the place of the stand-in. So the program's own objects are also
// linked with --wrap, which sends their calls to the second function.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
#define TENURE_STAND_IN_JUMP(name, isFortified)                                  \
  TENURE_STAND_IN void standIn_##name(JumpBuffer *buffer, int value) asm(#name); \
  void standIn_##name(JumpBuffer *buffer, int value) {                           \
    jump((isFortified) ? Jump::kChecked : Jump::kPlain, buffer, value);          \
  }                                                                              \
  extern "C" [[gnu::weak]] void __real_##name(JumpBuffer *buffer, int value);    \
  extern "C" void __wrap_##name(JumpBuffer *buffer, int value) {                 \
    stopProtocol.abandonFramesBelow(stackPointerOf(buffer));                     \
    __real_##name(buffer, value);                                                \
  }

TENURE_FOR_EACH_LONG_JUMP(TENURE_STAND_IN_JUMP)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#if TENURE_READS_CONTEXTS
TENURE_STAND_IN int standInSetcontext(const ucontext_t *target) asm("setcontext");
int standInSetcontext(const ucontext_t *target) {
  Range itsStack = newStackOf(*target);
  currentMutator.noteSwitch(itsStack);
  // A context from makecontext has a stack of its own, which may even lie in a frame of this one.
  // Those frames then stay, for when it returns to its uc_link.
  if (itsStack.size != 0 && !itsStack.contains(addressOf(__builtin_frame_address(0)))) {
    currentMutator.entryAtJump = tenure_thread.entry;
  } else {
    stopProtocol.abandonFramesBelow(stackPointerOf(*target));
  }
  ucontext_t unused;
  return originalSwap(&unused, target);
}
#endif
