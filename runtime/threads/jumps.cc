#include "runtime/threads/jumps.h"

#include <ucontext.h>

#include <bit>
#include <csetjmp>
#include <csignal>

#include "runtime/platform/interposition.h"
#include "runtime/threads/safepoints/transitions.h"
#include "runtime/threads/world.h"

// What libc's longjmp calls once it has restored the signal mask. Only a static executable has it.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] void staticJump(__jmp_buf registers,
                                                                    int value) asm("__longjmp");

namespace tenure {
namespace {

using Jump = void(__jmp_buf_tag *buffer, int value);

// glibc's other two names are for the first.
constinit Original<Jump> plainJump("siglongjmp"), checkedJump("__longjmp_chk");

Word targetStackPointer([[maybe_unused]] const __jmp_buf_tag *buffer) {
#ifdef __x86_64__
  // glibc keeps it in the seventh word, mixed with the thread's pointer guard.
  Word guard;
  asm("mov %%fs:0x30, %0" : "=r"(guard));
  return std::rotr(static_cast<Word>(buffer->__jmpbuf[6]), 17) ^ guard;
#else
  // Only Boehm's collector runs here. Any jump is taken to leave the out-of-memory handler.
  return ~Word{0};
#endif
}

[[noreturn]] void jump(Original<Jump> &original, __jmp_buf_tag *buffer, int value) {
  abandonFramesBelow(targetStackPointer(buffer));
  if (!staticJump) original.get()(buffer, value);
  if (buffer->__mask_was_saved) sigprocmask(SIG_SETMASK, &buffer->__saved_mask, nullptr);
  staticJump(buffer->__jmpbuf, value != 0 ? value : 1);
  __builtin_unreachable();
}

}  // namespace

void findOriginalJumps() {
  if (staticJump) return;
  plainJump.get();
  checkedJump.get();
}

}  // namespace tenure

using namespace tenure;

// A sanitizer's definition takes the place of the stand-in. So the program's own objects are also
// linked with --wrap, which sends their calls to the second function.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
#define TENURE_STAND_IN_JUMP(name, original)                                               \
  TENURE_STAND_IN void standIn_##name(__jmp_buf_tag *buffer, int value) asm(#name);        \
  void standIn_##name(__jmp_buf_tag *buffer, int value) { jump(original, buffer, value); } \
  extern "C" [[gnu::weak]] void __real_##name(__jmp_buf_tag *buffer, int value);           \
  extern "C" void __wrap_##name(__jmp_buf_tag *buffer, int value) {                        \
    abandonFramesBelow(targetStackPointer(buffer));                                        \
    __real_##name(buffer, value);                                                          \
  }

TENURE_STAND_IN_JUMP(longjmp, plainJump)
TENURE_STAND_IN_JUMP(_longjmp, plainJump)
TENURE_STAND_IN_JUMP(siglongjmp, plainJump)
TENURE_STAND_IN_JUMP(__longjmp_chk, checkedJump)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#ifdef __x86_64__
TENURE_STAND_IN int standInSetcontext(const ucontext_t *target) asm("setcontext");
int standInSetcontext(const ucontext_t *target) {
  auto pointer = static_cast<Word>(target->uc_mcontext.gregs[REG_RSP]);
  Range itsStack = {addressOf(target->uc_stack.ss_sp), target->uc_stack.ss_size};
  // A context from makecontext has a stack of its own, which may even lie in a frame of this one.
  // Those frames then stay, for when it returns to its uc_link.
  if (itsStack.contains(pointer) && !itsStack.contains(addressOf(__builtin_frame_address(0)))) {
    currentMutator().entryAtJump = tenure_thread.entry;
  } else {
    abandonFramesBelow(pointer);
  }
  ucontext_t unused;
  return swapcontext(&unused, target);
}
#endif
