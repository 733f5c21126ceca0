// Keeps the newest messages of a stream. The argument is their size in megabytes.

#include "stalls.h"
#include "suite.h"

MANAGED_FILE;

enum { kLength = 1000 };
typedef REF(char) Message;

int main(int argc, char **argv) {
  long count = 1024 * argumentAt(1, argc, argv, 1), total = 0;
  REF(Message) window = NEW_NULLS(Message, count);
  long now = nanoseconds();
  for (long step = 0; step < 6 * count; ++step) {
    Message message = NEW_DATA(char, kLength), oldest = window[step % count];
    for (long at = 0; at < kLength; ++at) message[at] = (char)(step % 101);
    if (oldest) total += oldest[step % kLength];
    window[step % count] = message;
    now = recordSince(now);
  }
  printf("%ld\n", total);
  printStalls();
}
