// swapcontext needs no call of Tenure's. A stack may go on in another thread, or never.

#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <tenure.h>
#include <ucontext.h>

enum { kStackSize = 1 << 18 };

static ucontext_t home, fiber;
static jmp_buf back;

static void *resume(void *unused) {
  swapcontext(&home, &fiber);
  return unused;
}

TENURE_GC_FILE;

static TENURE_REF(long) *volatile mailbox;

__attribute__((noinline)) static TENURE_REF(long) box(long value) {
  TENURE_REF(long) made = TENURE_NEW(long);
  *made = value;
  return made;
}

static void waitTwice(void) {
  TENURE_REF(long) own = box(40);
  TENURE_REF(long) letter = box(0);
  mailbox = &letter;
  swapcontext(&fiber, &home);
  own = box(*own + *letter);
  swapcontext(&fiber, &home);
  printf("%ld\n", *own);
}

static void jumpBack(void) { longjmp(back, 1); }

static void start(void *stack, void (*function)(void)) {
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = kStackSize};
  fiber.uc_link = &home;
  makecontext(&fiber, function, 0);
}

static void *newStack(void) {
  return mmap(0, kStackSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void onNewThread(void) {
  pthread_t thread;
  pthread_create(&thread, 0, resume, 0);
  pthread_join(thread, 0);
}

static void finish(void (*step)(void)) {
  step();
  tenure_collect();
  *mailbox = box(2);
  tenure_collect();
  step();
  tenure_collect();
  step();
}

static void onThisThread(void) { resume(0); }

// Only words that are not zero, such as references, would be changed by a move.
static void reuse(void) {
  static char copy[kStackSize];
  char *stack = newStack();
  start(stack, waitTwice);
  onThisThread();
  memcpy(copy, stack, kStackSize);
  tenure_collect();
  printf("left alone: %d\n", memcmp(copy, stack, kStackSize) == 0);
  for (int byte = 0; byte < 256; byte += 85) {
    for (size_t at = byte % 16; at < kStackSize; at += 16) stack[at] = (char)byte;
    tenure_collect();
  }
  start(stack, waitTwice);
  finish(onThisThread);
}

static void withStackInFrame(void) {
  char stack[kStackSize];
  start(stack, waitTwice);
  onThisThread();
}

int main(void) {
  TENURE_REF(long) own = box(7);
  start(newStack(), waitTwice);
  finish(onThisThread);
  start(newStack(), waitTwice);
  finish(onNewThread);

  void *unmapped = newStack();
  start(unmapped, waitTwice);
  onThisThread();
  munmap(unmapped, kStackSize);
  tenure_collect();
  reuse();

  start(newStack(), jumpBack);
  if (!setjmp(back)) onThisThread();
  tenure_collect();

  withStackInFrame();
  tenure_collect();
  printf("%ld\n", *own);
}
