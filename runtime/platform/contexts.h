// The registers that setjmp, getcontext and a signal save, and going back to them.

#ifndef TENURE_RUNTIME_PLATFORM_CONTEXTS_H_
#define TENURE_RUNTIME_PLATFORM_CONTEXTS_H_

#include <ucontext.h>
#include <csetjmp>
#include "runtime/base/address.h"

// Whether the registers can be read on this processor. If not, only Boehm's collector runs here.
#if defined(__x86_64__) || defined(__aarch64__)
#define TENURE_READS_CONTEXTS 1
#else
#define TENURE_READS_CONTEXTS 0
#endif

namespace tenure {

using JumpBuffer = __jmp_buf_tag;

// Where that is unknown, it is the highest address: each jump then seems to leave every frame.
Word stackPointerOf(const JumpBuffer *buffer);

enum class Jump {
  kPlain,
  kChecked,  // What _FORTIFY_SOURCE makes of longjmp.
};

// The C library's longjmp, which a stand-in hides.
[[noreturn]] void originalJump(Jump jump, JumpBuffer *buffer, int value);

// Looks those up beforehand, which a signal handler could not safely do.
void findOriginalJumps();

#if TENURE_READS_CONTEXTS
#ifdef __x86_64__
inline Word stackPointerOf(const ucontext_t &context) { return context.uc_mcontext.gregs[REG_RSP]; }
inline Word instructionOf(const ucontext_t &context) { return context.uc_mcontext.gregs[REG_RIP]; }
#else
inline Word stackPointerOf(const ucontext_t &context) { return context.uc_mcontext.sp; }
inline Word instructionOf(const ucontext_t &context) { return context.uc_mcontext.pc; }
#endif

// The stack that makecontext has given it, if any.
inline Range newStackOf(const ucontext_t &context) {
  Range stack = {addressOf(context.uc_stack.ss_sp), context.uc_stack.ss_size};
  return stack.contains(stackPointerOf(context)) ? stack : Range();
}

// The C library's swapcontext.
int originalSwap(ucontext_t *saved, const ucontext_t *target);
#endif

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_CONTEXTS_H_
