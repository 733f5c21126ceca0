#include "runtime/platform/contexts.h"

#include <bit>
#include <csignal>
#include "runtime/platform/interposition.h"

// What libc's longjmp calls once it has restored the signal mask. Only a static executable has it.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] void staticJump(__jmp_buf registers,
                                                                    int value) asm("__longjmp");

// Likewise its setcontext, which comes with makecontext.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] int staticSetcontext(
    const ucontext_t *target) asm("__setcontext");

namespace tenure {
namespace {

[[gnu::used]] constexpr auto *kBringsSetcontext = makecontext;

constinit Original<int(ucontext_t *, const ucontext_t *)> swap("swapcontext");

// glibc's other two names are for the first.
constinit Original<void(JumpBuffer *, int)> plainJump("siglongjmp"), checkedJump("__longjmp_chk");

}  // namespace

Word stackPointerOf([[maybe_unused]] const JumpBuffer *buffer) {
#if defined(__x86_64__)
  // glibc keeps it in the seventh word, mixed with the thread's pointer guard.
  Word guard;
  asm("mov %%fs:0x30, %0" : "=r"(guard));
  return std::rotr(static_cast<Word>(buffer->__jmpbuf[6]), 17) ^ guard;
#elif defined(__aarch64__)
  // Here it is the fourteenth, and a buffer with a known stack pointer shows the guard.
  jmp_buf own;
  Word known;
  _setjmp(own);
  asm volatile("mov %0, sp" : "=r"(known));
  return buffer->__jmpbuf[13] ^ own->__jmpbuf[13] ^ known;
#else
  return ~Word{0};
#endif
}

void originalJump(Jump jump, JumpBuffer *buffer, int value) {
  if (!staticJump) (jump == Jump::kChecked ? checkedJump : plainJump).get()(buffer, value);
  if (buffer->__mask_was_saved) sigprocmask(SIG_SETMASK, &buffer->__saved_mask, nullptr);
  staticJump(buffer->__jmpbuf, value != 0 ? value : 1);
  __builtin_unreachable();
}

void findOriginalJumps() {
  if (staticJump) return;
  plainJump.get();
  checkedJump.get();
  swap.get();
}

#if TENURE_READS_CONTEXTS
namespace {

[[gnu::noinline]] int staticSwap(ucontext_t *saved, const ucontext_t *target) {
  volatile bool hasLeft = false;
  getcontext(saved);
  if (hasLeft) return 0;
  hasLeft = true;
  return staticSetcontext(target);
}

}  // namespace

int originalSwap(ucontext_t *saved, const ucontext_t *target) {
  return staticSetcontext ? staticSwap(saved, target) : swap.get()(saved, target);
}
#endif

}  // namespace tenure
