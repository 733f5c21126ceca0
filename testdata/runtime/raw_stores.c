// Every place where a reference may be stored through a raw pointer, each through one function that
// cannot know where its pointer leads.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenure.h>
#include <ucontext.h>

#define APART __attribute__((noinline))

typedef TENURE_REF(long) Box;
typedef struct {
  long key;
  Box value;
} Entry;

static Entry entries[100];
static _Thread_local Box own;
static TENURE_STATIC long constant = 5;

static void *volatile unknown;
APART static void *untyped(size_t size) { return unknown = calloc(1, size); }

static ucontext_t caller, callee;
static TenureStack *callerStack, *calleeStack;
static Box *mailbox;
static void resume(void *unused) { swapcontext(&caller, &callee); }
static void yield(void *unused) { swapcontext(&callee, &caller); }

static void traceOne(void *holder, TenureVisitor *visitor) { tenure_visit(visitor, holder); }

TENURE_GC_BEGIN

APART static Box box(long value) {
  Box made = TENURE_NEW(long);
  *made = value;
  return made;
}

APART void set(Box *slot, Box value) { *slot = value; }

static void show(const char *place, Box *slot) {
  tenure_collect();
  printf("%s %ld\n", place, **slot);
}

static void variables(void) {
  Box local;
  set(&local, box(1));
  show("local", &local);
  set(&entries[99].value, box(2));
  show("global", &entries[99].value);
  set(&own, box(3));
  show("thread-local", &own);
}

static void blocks(void) {
  enum { kBlocks = 40 };
  Entry *all[kBlocks];
  long sum = 0;
  for (int i = 0; i < kBlocks; ++i) {
    int last = i * i;
    all[i] = TENURE_NEW_BLOCK(Entry, last + 1);
    set(&all[i][last].value, box(i));
    set(&all[i / 2][0].value, box(1));
  }
  tenure_collect();
  for (int i = 1; i < kBlocks; ++i) sum += *all[i][i * i].value;
  for (int i = 0; i < kBlocks; ++i) tenure_free_block(all[i]);
  printf("blocks %ld\n", sum);
}

static void *fill(void *slots) {
  for (int i = 0; i < 2; ++i) set(((Box **)slots)[i], box(10 + i));
  return 0;
}

static void inThread(void *(*work)(void *), void *argument) {
  pthread_t thread;
  pthread_create(&thread, 0, work, argument);
  pthread_join(thread, 0);
}

static void otherThread(void) {
  Box local;
  inThread(fill, (Box *[]){&local, &own});
  show("another thread's local", &local);
  show("another thread's thread-local", &own);
}

static void coroutine(void) {
  Box local;
  set(mailbox, box(20));
  mailbox = &local;
  tenure_suspend(calleeStack, yield, 0);
  show("a coroutine's local", &local);
}

static void coroutines(void) {
  enum { kStackSize = 256 << 10 };
  Box local;
  mailbox = &local;
  callerStack = tenure_new_stack();
  calleeStack = tenure_new_stack();
  getcontext(&callee);
  callee.uc_stack = (stack_t){.ss_sp = malloc(kStackSize), .ss_size = kStackSize};
  callee.uc_link = &caller;
  makecontext(&callee, coroutine, 0);
  tenure_suspend(callerStack, resume, 0);
  show("a suspended local", &local);
  set(mailbox, box(21));
  tenure_suspend(callerStack, resume, 0);
}

static Box shared;
static void *publish(void *slot) {
  set(slot, shared);
  return 0;
}

static void targetsThatStay(void) {
  Box *slot = untyped(sizeof *slot);
  set(slot, 0);
  set(slot, TENURE_TAG(long, 4));
  set(slot, &constant);
  show("static", slot);

  Box fixed = tenure_new_fixed(TENURE_LAYOUT(long), 0);
  *fixed = 30;
  set(slot, fixed);
  show("fixed", slot);
  TENURE_KEEP_ALIVE(fixed);

  Box pair = TENURE_NEW_ARRAY(long, 2);
  *pair = 31;
  void *held;
  {
    TENURE_PIN(second, pair + 1);
    set(slot, pair);
    show("pinned by a member", slot);
    held = tenure_pin(second);
  }
  set(slot, pair);
  show("pinned for long", slot);
  tenure_unpin(held);

  {
    shared = box(32);
    TENURE_PIN(pinned, shared);
    inThread(publish, slot);
    show("pinned by another thread", slot);
  }

  Box late = box(33);
  *slot = late;
  TENURE_PIN(pinned, late);
  show("pinned after the store", slot);
}

static void traced(void) {
  Box *slot = untyped(sizeof *slot);
  set(slot, box(40));
  tenure_add_roots(traceOne, slot);
  show("traced after the store", slot);
  set(slot, box(41));
  show("traced", slot);
}

// Until the trace function, each collection would report a store that had been refused.
int main(void) {
  variables();
  blocks();
  otherThread();
  coroutines();
  targetsThatStay();
  traced();
}

TENURE_GC_END
