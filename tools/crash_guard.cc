#include "tools/crash_guard.h"

#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr size_t kSignalStackSize = 1 << 17;
constexpr int kFaults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

thread_local const std::string *currentLocation = nullptr;
thread_local bool isDecoding = false;

// The handlers are the process's.
std::mutex handlersMutex;
size_t guardCount = 0;

[[noreturn]] void end(int status, StringRef message) {
  errs() << (currentLocation ? StringRef(*currentLocation) : "tenure") << ": error: " << message
         << "\n";
  sys::RunInterruptHandlers();
  std::_Exit(status);
}

void onFatalError(void * /*context*/, const char *reason, bool /*isCrash*/) { end(1, reason); }

void onFullMemory() {
  end(1, isDecoding ? "out of memory; this file may be damaged" : "out of memory");
}

void onFault(int /*signal*/) {
  if (isDecoding) end(1, "this file is damaged, and LLVM cannot read it; make it again");
  end(kCrashStatus, "LLVM or Tenure crashed; please report it, with the input");
}

}  // namespace

CrashGuard::CrashGuard(std::string location)
    : location_(std::move(location)),
      outerLocation_(std::exchange(currentLocation, &location_)),
      signalStack_(kSignalStackSize) {
  stack_t stack = {.ss_sp = signalStack_.data(), .ss_flags = 0, .ss_size = signalStack_.size()};
  sigaltstack(&stack, &outerStack_);
  std::scoped_lock lock(handlersMutex);
  if (guardCount++ != 0) return;
  install_fatal_error_handler(onFatalError);
  install_bad_alloc_error_handler([](void *, const char *, bool) { onFullMemory(); });
  std::set_new_handler(onFullMemory);
  struct sigaction action = {};
  action.sa_handler = onFault;
  action.sa_flags = SA_ONSTACK;
  for (int signal : kFaults) sigaction(signal, &action, nullptr);
}

CrashGuard::~CrashGuard() {
  sigaltstack(&outerStack_, nullptr);
  currentLocation = outerLocation_;
  std::scoped_lock lock(handlersMutex);
  if (--guardCount != 0) return;
  remove_bad_alloc_error_handler();
  remove_fatal_error_handler();
}

DecodingScope::DecodingScope(MemoryBufferRef input) {
  isDecoding = identify_magic(input.getBuffer()) == file_magic::bitcode ||
               input.getBuffer().starts_with("ML\xEFR");
}

DecodingScope::~DecodingScope() { isDecoding = false; }

}  // namespace tenure
