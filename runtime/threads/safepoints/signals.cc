// A signal may interrupt managed code at any instruction, where its frame has no stack table.
//
// So the thread's state is recorded, and is all that a collection sees until the handler ends:
// a thread that was in managed code is still waited for, and one that was in native code is not.
// The handler then starts as native code with no managed frames. It may call managed functions that
// handle no references, since those need nothing of the heap and do not wait for a collection.

#include "runtime/threads/safepoints/signals.h"

#include <execinfo.h>
#include <sched.h>
#include <ucontext.h>
#include <unwind.h>

#include <csignal>
#include <cstring>

#include "runtime/base/assertions.h"
#include "runtime/base/fatal.h"
#include "runtime/platform/interposition.h"
#include "runtime/platform/no_unwinding.h"
#include "runtime/platform/publication.h"
#include "runtime/platform/symbolizer.h"
#include "runtime/threads/safepoints/safepoints.h"

namespace tenure {
namespace {

constinit std::atomic<bool> hasLeftManagedCode;

// A collector that reads either word may walk the frames that it leads to.
void setState(StackTop top) {
  Publication::store(tenure_thread.entry, top.entry);
  Publication::store(tenure_thread.exit_frame, top.exitFrame);
}

void begin(Interruption &own, const stack_t &signalStack) {
  Mutator &self = currentMutator;
  Word frame = addressOf(&own);
  bool isOnSignalStack = Range{addressOf(signalStack.ss_sp), signalStack.ss_size}.contains(frame);
  StackTop top = {tenure_thread.exit_frame, tenure_thread.entry};
  Interruption *outer = self.interruption;
  own = {outer, top, outer ? outer->outermost : top,
         Range::between(isOnSignalStack ? addressOf(signalStack.ss_sp) : 0, frame),
         CriticalSection::isActive()};
  self.interruption = &own;
  ++self.interruptionChanges;
  setState({TENURE_NO_MANAGED_FRAMES, nullptr});
}

void end(const Interruption &own) {
  TENURE_ASSERT(currentMutator.interruption == &own);
  Mutator &self = currentMutator;
  setState(own.interrupted);
  self.interruption = own.outer;
  ++self.interruptionChanges;
}

// The interrupted code does not go on.
void abandon(const Interruption &own) {
  if (own.isInRuntime) {
    fatal(
        "a signal handler has abandoned the runtime halfway through its work; return from it, or "
        "end the program with _exit");
  }
  end(own);
  if (own.outer || own.interrupted.exitFrame != 0) return;
  hasLeftManagedCode = true;
  tenure_thread.limit = tenure_thread.cursor;  // An object may be half made.
  // It may have been on its way back from native code, and about to wait for this collection.
  while (currentMutator.isStopped) sched_yield();
}

[[gnu::used]] int onUnwind(int version, int actions) asm("tenure.leaveHandler");
int onUnwind(int /*version*/, int actions) {
  if (actions & _UA_CLEANUP_PHASE) abandon(*currentMutator.interruption);
  return _URC_CONTINUE_UNWIND;
}

constinit Original<void(int)> originalExit("exit");

// Whether the handler is in a call of exit that the stand-in has not seen, such as that of errx.
bool isEndingProgram() {
  void *frames[32];
  for (void *frame : std::span(frames, backtrace(frames, std::size(frames)))) {
    char name[32];
    findSymbol(static_cast<char *>(frame) - 1, name);
    name[strcspn(name, "@")] = 0;
    if (strcmp(name, "exit") == 0 || strcmp(name, "quick_exit") == 0) return true;
  }
  return false;
}

}  // namespace

bool Safepoints::adaptAction(int signal, struct sigaction &action) const {
  // A collection, with the frame of a signal or of the loader's lazy binding on top.
  CriticalSection::expectOverflowsIfHandled(signal, action, 16 * kKiB);
  return true;
}

[[gnu::noinline, gnu::no_sanitize_address]] void Safepoints::runHandler(SignalHandler *handler,
                                                                        int signal, siginfo_t *info,
                                                                        ucontext_t *context) const {
  // For an exception that the handler throws, and for pthread_exit.
  TENURE_USE_PERSONALITY(leaveHandler);
  Interruption own;
  begin(own, context->uc_stack);
  handler(signal, info, context);
  end(own);
}

void leaveSignalHandlersFor(Word target) {
  for (Interruption *own; (own = currentMutator.interruption) && !own->frames.contains(target);) {
    abandon(*own);
  }
}

bool mayHaveLostBarrier() { return hasLeftManagedCode.exchange(false); }

void leaveHandlerOrRefuse(void *function) {
  if (isEndingProgram()) return kSafepoints.abandonFramesBelow(~Word{0});
  char name[256];
  findSymbol(function, name);
  fatal(
      "a signal handler has called '%s', which may handle references, and a signal can interrupt "
      "an allocation or a barrier; set a flag in the handler, and act on it outside",
      name);
}

}  // namespace tenure

using namespace tenure;

// A handler that calls it never returns, and exit handlers may be any managed code. A static
// executable gets libc's own, which is strong.
TENURE_STAND_IN void standInExit(int status) asm("exit");
void standInExit(int status) {
  if (currentMutator.interruption && !CriticalSection::isActive())
    kSafepoints.abandonFramesBelow(~Word{0});
  originalExit.get()(status);
  __builtin_unreachable();
}
