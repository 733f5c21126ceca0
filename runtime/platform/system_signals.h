// What POSIX does not offer for signals, and ways past the runtime's own stand-ins.

#ifndef TENURE_RUNTIME_PLATFORM_SYSTEM_SIGNALS_H_
#define TENURE_RUNTIME_PLATFORM_SYSTEM_SIGNALS_H_

#include <csignal>

// glibc's own, by the name that it has in static executables too.
extern "C" int systemSigaction(int, const struct sigaction *,
                               struct sigaction *) asm("__sigaction");

namespace tenure {

// Whether a process sent it. Otherwise it comes from a fault, or from the kernel.
inline bool wasSent(const siginfo_t &info) { return info.si_code <= 0; }

// Sends the calling thread a signal that it has just received, with the same `info`.
void sendAgain(int signal, siginfo_t *info);

// Adds the signal that pthread_cancel sends, which sigaddset refuses.
void addCancellationSignal(sigset_t &set);

// sigsuspend, but it leaves that signal blocked too, and is no cancellation point.
int suspendUncancellably(sigset_t mask);

}  // namespace tenure

#endif  // TENURE_RUNTIME_PLATFORM_SYSTEM_SIGNALS_H_
