#include "runtime/base/fatal.h"

#include <unistd.h>

#include <cstdarg>
#include <cstdio>

#include "runtime/base/no_cancellation.h"

namespace tenure {

void flushOutput() {
  if (ftrylockfile(stdout) != 0) return;
  fflush(stdout);
  funlockfile(stdout);
}

void fatal(const char *format, ...) {
  NoCancellation noCancellation;
  flushOutput();
  dprintf(STDERR_FILENO, "tenure: ");
  va_list arguments;
  va_start(arguments, format);
  vdprintf(STDERR_FILENO, format, arguments);
  va_end(arguments);
  dprintf(STDERR_FILENO, "\n");
  _exit(1);
}

void reportNoTableMemory() { fatal("out of memory for the collector's own tables"); }

}  // namespace tenure
