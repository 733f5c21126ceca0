// Sixteen threads change one graph, with bulk copies that race against stores, and then the whole
// graph is checked. The argument is the number of seconds; without one, each takes a few steps.
// With one there is an attic too, which makes the heap large enough for the collector's own
// threads.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenure.h>
#include <time.h>

TENURE_GC_FILE;

enum { kThreads = 16, kTables = 8, kSlots = 512, kMaxDepth = 6, kFewSteps = 60, kAttic = 1 << 19 };

// It never changes once it is shared, and its sum covers all that it reaches.
typedef struct Node {
  uint64_t salt, sum, hash;
  long depth;
  TENURE_REF(struct Node) left, right;
  TenureRef weak;  // To `left`.
} Node;
typedef TENURE_REF(Node) Ref;

static TENURE_REF(Ref) tables[kTables];
static TENURE_REF(Ref) attic;
static time_t deadline;

static uint64_t sumOf(Ref node) {
  return node->salt * 31 + (node->left ? node->left->sum : 1) * 17 +
         (node->right ? node->right->sum : 2);
}

static void check(Ref node) {
  if (!node) return;
  if (node->sum != sumOf(node) || (node->hash && node->hash != tenure_hash(node)) ||
      (node->weak && tenure_weak_target(node->weak) != node->left)) {
    puts("a node is damaged");
    exit(1);
  }
  check(node->left);
  check(node->right);
}

static uint64_t draw(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return *state >> 33;
}

static TENURE_REF(Ref) anySlot(uint64_t *state, long room) {
  TENURE_REF(Ref) table = __atomic_load_n(&tables[draw(state) % kTables], __ATOMIC_ACQUIRE);
  return table + draw(state) % (kSlots - room);
}

static Ref anyChild(uint64_t *state) {
  Ref node = __atomic_load_n(anySlot(state, 0), __ATOMIC_ACQUIRE);
  return node && node->depth < kMaxDepth ? node : 0;
}

static void addNode(uint64_t *state) {
  Ref left = anyChild(state), right = anyChild(state), node = TENURE_NEW(Node);
  long depths[] = {left ? left->depth : 0, right ? right->depth : 0};
  *node = (Node){.salt = draw(state), .depth = 1 + depths[depths[1] > depths[0]], left, right};
  node->sum = sumOf(node);
  if (node->salt % 64 == 0) node->hash = tenure_hash(node);
  if (node->salt % 64 == 1) node->weak = tenure_new_weak(left);
  __atomic_store_n(anySlot(state, 0), node, __ATOMIC_RELEASE);
}

static void step(uint64_t *state) {
  uint64_t choice = draw(state) % 256;
  if (choice == 0) {
    TENURE_REF(Ref) table = tenure_clone(anySlot(state, kSlots - 1));
    __atomic_store_n(&tables[draw(state) % kTables], table, __ATOMIC_RELEASE);
  } else if (choice < 16) {
    long count = (long)(draw(state) % 48);
    TENURE_REF(Ref) to = anySlot(state, count), from = anySlot(state, count);
    TENURE_COPY(to, from, count);
  } else if (choice < 32) {
    check(anyChild(state));
  } else if (choice < 96 && attic) {
    Ref node = __atomic_exchange_n(attic + draw(state) % kAttic, anyChild(state), __ATOMIC_ACQ_REL);
    __atomic_store_n(anySlot(state, 0), node, __ATOMIC_RELEASE);
  } else {
    addNode(state);
  }
}

static void *work(void *seed) {
  uint64_t state = (uintptr_t)seed;
  do {
    for (int left = kFewSteps; left != 0; --left) step(&state);
  } while (time(0) < deadline);
  return 0;
}

int main(int argc, char **argv) {
  if (argc > 1) deadline = time(0) + strtol(argv[1], 0, 10);
  if (argc > 1) attic = TENURE_NEW_ARRAY(Ref, kAttic);
  for (int index = 0; index < kTables; ++index) tables[index] = TENURE_NEW_ARRAY(Ref, kSlots);
  pthread_t threads[kThreads];
  for (long index = 0; index < kThreads; ++index)
    pthread_create(&threads[index], 0, work, (void *)index);
  for (int index = 0; index < kThreads; ++index) pthread_join(threads[index], 0);
  tenure_collect();
  for (int index = 0; attic && index < kAttic; ++index) check(attic[index]);
  long count = 0;
  for (int index = 0; index < kTables * kSlots; ++index) {
    Ref node = tables[index / kSlots][index % kSlots];
    check(node);
    count += node != 0;
  }
  puts(count > kThreads ? "the graph is sound" : "the graph is nearly empty");
}
