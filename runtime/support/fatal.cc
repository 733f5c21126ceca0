#include "runtime/support/fatal.h"

#include <unistd.h>

#include <cstdarg>
#include <cstdio>

namespace tenure {

void fatal(const char *format, ...) {
  // A stopped thread may hold the stream's lock.
  if (ftrylockfile(stdout) == 0) fflush(stdout);
  dprintf(STDERR_FILENO, "tenure: ");
  va_list arguments;
  va_start(arguments, format);
  vdprintf(STDERR_FILENO, format, arguments);
  va_end(arguments);
  dprintf(STDERR_FILENO, "\n");
  _exit(1);
}

}  // namespace tenure
