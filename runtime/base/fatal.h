// Ending the program with a message.

#ifndef TENURE_RUNTIME_BASE_FATAL_H_
#define TENURE_RUNTIME_BASE_FATAL_H_

namespace tenure {

// Does nothing if another thread holds the stream, since that one may be stopped.
void flushOutput();

// Flushes the program's output, prints "tenure: " and the message, and exits with status 1. Exit
// handlers do not run: they may be managed code, and the heap may be in the middle of a collection.
[[noreturn, gnu::format(printf, 1, 2)]] void fatal(const char *format, ...);

[[noreturn]] void reportNoTableMemory();

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_FATAL_H_
