// A minor collection passes over the frames that have not run since the last one. Here a deep stack
// shrinks and grows again, by returns and by jumps, and its frames take young objects meanwhile.

#include <setjmp.h>
#include <stdio.h>
#include <tenure.h>

typedef TENURE_REF(long) Number;

enum { kDepth = 400, kLenderEvery = 97 };

static jmp_buf *target;
static Number *lent;
static long wrong;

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

TENURE_GC static void descend(long depth, int turns);

// Another frame writes to its local, from far above.
TENURE_GC __attribute__((noinline)) static void lend(long depth, int turns) {
  Number own = number(0), *before = lent;
  lent = &own;
  descend(depth - 1, turns);
  lent = before;
  wrong += *own != 0 && *own != 42;
}

TENURE_GC __attribute__((noinline)) static void descend(long depth, int turns) {
  Number own = number(depth);
  if (depth == 0) {
    rest();
    if (lent) *lent = number(42);
    rest();
    if (target) longjmp(*target, 1);
  } else {
    depth % kLenderEvery == 0 ? lend(depth, turns) : descend(depth - 1, turns);
  }
  wrong += *own != depth;
  if (turns == 0 || depth % 150 != 149) return;
  // The same frames are made again at the same addresses, over one that has changed.
  own = number(-depth);
  descend(depth - 1, turns - 1);
  wrong += *own != -depth;
}

TENURE_GC __attribute__((noinline)) static void catchAt(long depth) {
  Number own = number(depth);
  if (depth > 0) {
    catchAt(depth - 1);
  } else {
    jmp_buf here;
    target = &here;
    if (!setjmp(here)) descend(kLenderEvery - 1, 0);
    target = NULL;
  }
  if (depth == 0 || depth == 50) {
    own = number(depth);
    descend(kLenderEvery - 1, 0);
  }
  wrong += *own != depth;
}

// It stays young for as long as it is pinned, and must be followed when it moves.
TENURE_GC __attribute__((noinline)) static void share(Number pinned, void *pin, long depth) {
  if (depth > 0) {
    share(depth > kDepth / 2 ? pinned : number(7), pin, depth - 1);
  } else {
    rest();
    tenure_unpin(pin);
    rest();
  }
  wrong += *pinned != 7;
}

TENURE_GC int main(void) {
  descend(kDepth, 1);
  printf("wrong after returns: %ld\n", wrong);
  catchAt(kDepth);
  printf("wrong after a jump: %ld\n", wrong);
  Number pinned = number(7);
  share(pinned, TENURE_COUNTED_PIN(pinned), kDepth);
  printf("wrong after a pin: %ld\n", wrong);
}
