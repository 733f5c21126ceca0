// A minor collection passes over the handles and the suspended stacks that have not changed. Here
// each changes after a long rest, and then holds the only reference to a young object.

#include <stdio.h>
#include <stdlib.h>
#include <tenure.h>
#include <ucontext.h>

typedef TENURE_REF(long) Number;

typedef struct {
  ucontext_t context;
  TenureStack *stack;
} Coroutine;

static Coroutine top, keeper, lender, *running = &top;
static Number *lent;

static void switchTo(void *target) {
  Coroutine *left = running;
  running = target;
  swapcontext(&left->context, &running->context);
}

static void transfer(Coroutine *target) { tenure_suspend(running->stack, switchTo, target); }

TENURE_GC static Number number(long value) {
  Number made = TENURE_NEW(long);
  *made = value;
  return made;
}

// The nursery is used again, so an object that was missed is overwritten.
TENURE_GC static void rest(void) {
  TenureStatistics now;
  tenure_get_statistics(&now, sizeof now);
  for (uint64_t end = now.minor_collections + now.major_collections + 3;
       now.minor_collections + now.major_collections < end;) {
    TENURE_KEEP_ALIVE(TENURE_NEW_ARRAY(char, 4000));
    tenure_get_statistics(&now, sizeof now);
  }
}

TENURE_GC static void keep(void) {
  for (long round = 1;; ++round) {
    Number own = number(round);
    transfer(&top);
    printf("kept %ld\n", *own);
  }
}

TENURE_GC static void lend(void) {
  Number own = 0;
  lent = &own;
  for (;;) {
    transfer(&top);
    printf("lent %ld\n", *own);
  }
}

static void start(Coroutine *made, void (*function)(void)) {
  enum { kStackSize = 256 << 10 };
  made->stack = tenure_new_stack();
  getcontext(&made->context);
  made->context.uc_stack = (stack_t){.ss_sp = malloc(kStackSize), .ss_size = kStackSize};
  makecontext(&made->context, function, 0);
  transfer(made);
}

TENURE_GC int main(void) {
  top.stack = tenure_new_stack();
  start(&keeper, keep);
  start(&lender, lend);
  TenureHandle *strong = tenure_new_handle(0), *weak = tenure_new_weak_handle(0);
  for (long round = 1; round <= 2; ++round) {
    rest();
    Number forLender = number(10 * round);
    *lent = forLender;
    tenure_set_handle(strong, number(100 * round));
    tenure_set_handle(weak, tenure_get_handle(strong));
    rest();
    transfer(&keeper);
    transfer(&lender);
    printf("handles %ld %ld\n", *(Number)tenure_get_handle(strong),
           *(Number)tenure_get_handle(weak));
  }
}
