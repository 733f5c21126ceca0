// Usage: many_roots handles|coroutines|frames COUNT
//
// Makes that many roots, each with an object, and leaves them alone. Then it allocates garbage, and
// prints the nanoseconds of the median minor pause.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure.h>
#include <ucontext.h>

enum { kPauses = 41, kCoroutineStack = 32 << 10 };

static ucontext_t mainContext, ownContext;
static TenureStack *mainStack;
static long frames;

static void switchToMain(void *saved) { swapcontext(saved, &mainContext); }
static void switchToOwn(void *target) { swapcontext(&mainContext, target); }

static int compare(const void *left, const void *right) {
  return (*(const long *)left > *(const long *)right) -
         (*(const long *)left < *(const long *)right);
}

TENURE_GC static void measure(void) {
  long pauses[kPauses];
  TenureStatistics before, now;
  tenure_collect();
  tenure_get_statistics(&now, sizeof now);
  for (int each = 0; each < kPauses; each += now.minor_collections != before.minor_collections) {
    before = now;
    for (int count = 0; count < 100; ++count) TENURE_KEEP_ALIVE(TENURE_NEW_ARRAY(char, 200));
    tenure_get_statistics(&now, sizeof now);
    pauses[each] = (long)(now.pause_nanoseconds - before.pause_nanoseconds);
  }
  qsort(pauses, kPauses, sizeof *pauses, compare);
  printf("%ld\n", pauses[kPauses / 2]);
  exit(0);
}

TENURE_GC static void sleeper(void) {
  TENURE_REF(long) own = TENURE_NEW(long);
  tenure_suspend(tenure_new_stack(), switchToMain, &ownContext);
  TENURE_KEEP_ALIVE(own);
}

TENURE_GC static void descend(void) {
  TENURE_REF(long) own = TENURE_NEW(long);
  --frames > 0 ? descend() : measure();
  TENURE_KEEP_ALIVE(own);
}

static void start(void (*function)(void), size_t size) {
  getcontext(&ownContext);
  ownContext.uc_stack = (stack_t){.ss_sp = malloc(size), .ss_size = size};
  makecontext(&ownContext, function, 0);
  tenure_suspend(mainStack, switchToOwn, &ownContext);
}

TENURE_GC int main(int argc, char **argv) {
  if (argc != 3) return 2;
  long count = frames = strtol(argv[2], NULL, 10);
  mainStack = tenure_new_stack();
  if (strcmp(argv[1], "frames") == 0) start(descend, kCoroutineStack + 128 * count);
  for (; count > 0; --count) {
    if (strcmp(argv[1], "handles") == 0) {
      tenure_new_handle(TENURE_NEW(long));
    } else {
      start(sleeper, kCoroutineStack);
    }
  }
  measure();
}
