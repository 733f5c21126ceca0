// Usage: fibers [COUNT]
//
// A work-stealing scheduler on plain swapcontext. Each fiber builds a list, yields after each node,
// and goes on in whichever thread takes it next. Nothing here tells the collector of a stack.

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenure.h>
#include <ucontext.h>

enum { kWorkers = 4, kSteps = 4, kStackSize = 32 << 10 };

typedef struct Fiber {
  ucontext_t context;
  ucontext_t *scheduler;  // Of the worker that is running it.
  struct Fiber *next;
  long number;
  int isDone;
  char stack[kStackSize];
} Fiber;

typedef struct {
  pthread_mutex_t mutex;
  Fiber *first, *last;
} Queue;

static Queue queues[kWorkers];
static atomic_long unfinished, total;

// Read it only when a fiber starts: the compiler may keep a thread-local's address across a call.
static _Thread_local Fiber *starting;

static void push(Queue *queue, Fiber *fiber) {
  pthread_mutex_lock(&queue->mutex);
  fiber->next = NULL;
  *(queue->first ? &queue->last->next : &queue->first) = fiber;
  queue->last = fiber;
  pthread_mutex_unlock(&queue->mutex);
}

static Fiber *pop(Queue *queue) {
  pthread_mutex_lock(&queue->mutex);
  Fiber *fiber = queue->first;
  if (fiber) queue->first = fiber->next;
  pthread_mutex_unlock(&queue->mutex);
  return fiber;
}

static void yield(Fiber *self) { swapcontext(&self->context, self->scheduler); }

// It takes from its own queue, and steals from the others when that is empty.
static void *work(void *own) {
  ucontext_t scheduler;
  while (unfinished != 0) {
    Fiber *fiber = NULL;
    for (long offset = 0; offset < kWorkers && !fiber; ++offset)
      fiber = pop(&queues[((Queue *)own - queues + offset) % kWorkers]);
    if (!fiber) {
      sched_yield();
      continue;
    }
    starting = fiber;
    fiber->scheduler = &scheduler;
    swapcontext(&scheduler, &fiber->context);
    if (fiber->isDone) {
      free(fiber);
      --unfinished;
    } else {
      push(own, fiber);
    }
  }
  return NULL;
}

typedef struct Node {
  long value;
  TENURE_REF(struct Node) next;
} Node;

TENURE_GC static void run(void) {
  Fiber *self = starting;
  TENURE_REF(Node) list = NULL;
  for (long step = 0; step < kSteps; ++step) {
    TENURE_REF(Node) node = TENURE_NEW(Node);
    node->value = self->number + step;
    node->next = list;
    list = node;
    yield(self);
  }
  for (; list; list = list->next) total += list->value;
  self->isDone = 1;
  yield(self);
}

int main(int count, char **arguments) {
  unfinished = count > 1 ? atol(arguments[1]) : 1000;
  for (int index = 0; index < kWorkers; ++index) pthread_mutex_init(&queues[index].mutex, NULL);
  for (long number = 0; number < unfinished; ++number) {
    Fiber *fiber = calloc(1, sizeof *fiber);
    fiber->number = number;
    getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = kStackSize};
    makecontext(&fiber->context, run, 0);
    push(&queues[0], fiber);
  }
  pthread_t threads[kWorkers];
  for (int index = 0; index < kWorkers; ++index)
    pthread_create(&threads[index], NULL, work, &queues[index]);
  for (int index = 0; index < kWorkers; ++index) pthread_join(threads[index], NULL);
  printf("%ld\n", total);
}
