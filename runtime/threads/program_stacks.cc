// Stacks that the program switches itself. What a TenureStack holds is up to the StopProtocol.

#include "runtime/tenure.h"
#include "runtime/threads/stop_protocol.h"

using namespace tenure;

TenureStack *tenure_new_stack() {
  TenureStack *stack = stopProtocol.newStack(__builtin_frame_address(0));
  asm volatile("");  // No tail call: a walk of the stack may start at this frame.
  return stack;
}

void tenure_suspend(TenureStack *stack, void (*leave)(void *), void *context) {
  stopProtocol.suspend(stack, leave, context);
}

void tenure_free_stack(TenureStack *stack) {
  if (stack) stopProtocol.freeStack(__builtin_frame_address(0), stack);
  asm volatile("");  // Likewise.
}
