#include "runtime/threads/world.h"

[[gnu::tls_model("initial-exec")]] __thread TenureThread tenure_thread = {
    .exit_frame = TENURE_NO_MANAGED_FRAMES};

namespace tenure {

[[gnu::tls_model("initial-exec")]] constinit thread_local Mutator currentMutator;

constinit CollectorHooks collectorHooks;

constinit Mutex tableMutex;
constinit Mutex pinMutex;
constinit Mutex blockMutex;

namespace {

// A request to stop is 1, and replaces this.
constexpr uintptr_t kWorkRequested = 2;
constinit std::atomic<PollWork *> pollWork;

bool replaceRequest(uintptr_t from, uintptr_t to) {
  std::atomic_ref request(tenure_thread.stop_requested);
  return request.load(std::memory_order_relaxed) == from &&
         request.compare_exchange_strong(from, to);
}

}  // namespace

void requestWorkAtPoll(PollWork *work) {
  pollWork.store(work, std::memory_order_relaxed);
  replaceRequest(0, kWorkRequested);
}

PollWork *takeWorkAtPoll() {
  return replaceRequest(kWorkRequested, 0) ? pollWork.load(std::memory_order_relaxed) : nullptr;
}

}  // namespace tenure

using namespace tenure;

// Stacks that the program switches itself. What a TenureStack holds is up to the StopProtocol.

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
