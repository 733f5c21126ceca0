#include "runtime/collectors/checked/report.h"

#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdarg>
#include <cstdio>

#include "runtime/base/no_cancellation.h"
#include "runtime/platform/contexts.h"
#include "runtime/platform/symbolizer.h"
#include "runtime/platform/system_signals.h"

namespace tenure {
namespace {

const CheckedSpace *watchedSpace = nullptr;
struct sigaction previousHandler;

// `faultingInstruction` is where the stack should start, or null to start at the program's call.
void report(const char *message, void *faultingInstruction) {
  NoCancellation noCancellation;
  if (ftrylockfile(stdout) == 0) fflush(stdout);
  dprintf(STDERR_FILENO, "tenure-checked: error: %s\n", message);
  void *frames[64];
  void **end = frames + backtrace(frames, std::size(frames));
  void **first = std::find(frames, end, faultingInstruction);
  if (first == end) first = frames;
  printStack({first, end}, first != end && *first == faultingInstruction);
}

// A report may not fit on a signal stack. Returns whether the instruction must fault again first.
bool leaveSignalStack() {
  struct sigaction action;
  sigaction(SIGSEGV, nullptr, &action);
  bool wasAskedFor = action.sa_flags & SA_ONSTACK;
  action.sa_flags &= ~SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
  return wasAskedFor;
}

void passOn(int signal, siginfo_t *info, void *context, void *instruction) {
  if (wasSent(*info) && previousHandler.sa_handler == SIG_IGN) return;
  if (wasSent(*info) && previousHandler.sa_handler == SIG_DFL) {
    sigaction(signal, &previousHandler, nullptr);
    raise(signal);
    return;
  }
  if (previousHandler.sa_handler == SIG_DFL || previousHandler.sa_handler == SIG_IGN) {
    if (leaveSignalStack()) return;
    report("segmentation fault outside the heap", instruction);
    sigaction(signal, &previousHandler, nullptr);  // The instruction runs again, and faults there.
    return;
  }
  struct sigaction handler = previousHandler;
  if (handler.sa_flags & SA_RESETHAND) previousHandler.sa_handler = SIG_DFL;
  if (handler.sa_flags & SA_SIGINFO) {
    handler.sa_sigaction(signal, info, context);
  } else {
    handler.sa_handler(signal);
  }
}

void onFault(int signal, siginfo_t *info, void *context) {
  Word address = addressOf(info->si_addr);
  void *instruction = wordsAt(instructionOf(*static_cast<ucontext_t *>(context)));
  bool isStale = watchedSpace->range().contains(address);
  if (wasSent(*info) || (!isStale && !watchedSpace->mirror().contains(address))) {
    passOn(signal, info, context, instruction);
    return;
  }
  if (leaveSignalStack()) return;
  char message[256];
  snprintf(message, sizeof message,
           isStale ? "stale reference: no object is at %p now. A collection moved or freed it "
                     "while this pointer to it was hidden"
                   : "missing load barrier: %p was read from the heap without one, as plain bytes "
                     "or by native code",
           info->si_addr);
  report(message, instruction);
  _exit(1);
}

}  // namespace

void reportFault(const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  report(message, nullptr);
  _exit(1);
}

void catchFaultsIn(const CheckedSpace &space) {
  watchedSpace = &space;
  sigaction(SIGSEGV, nullptr, &previousHandler);
  // The earlier handler is called from this one, and gets the stack and the mask that it asked for.
  struct sigaction action = previousHandler;
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | (previousHandler.sa_flags & (SA_ONSTACK | SA_NODEFER));
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace tenure
