// Unions whose members put their references in different places, or in different kinds of slot.

#include <stdio.h>
#include <tenure.h>

TENURE_GC_FILE;

typedef TENURE_REF(long) Box;

typedef struct {
  union {
    struct {
      Box box;
      long number;
    } first;
    struct {
      long number;
      Box box;
    } second;
  } shifted;
  union {
    Box box;
    TENURE_INTERIOR(long) cursor;
  } kinds;
  // clang's own type for this one has no reference.
  union {
    __int128 wide;
    struct {
      long a, b;
      Box box;
    } later;
  } aligned;
  union {
    float halves[2];
    void *raw;
    Box box;
  } small;
} All;

static Box box(long n) {
  Box made = TENURE_NEW_ARRAY(long, 2);
  made[0] = made[1] = n;
  return made;
}

__attribute__((noinline)) static All make(void) {
  All all = {0};
  all.shifted.second.box = box(1);
  all.kinds.cursor.at = box(2) + 1;
  all.aligned.later.box = box(3);
  all.small.box = box(4);
  return all;
}

static void show(All all) {
  tenure_collect();
  TENURE_KEEP_ALIVE(box(-1));
  printf("%ld %ld %ld %ld\n", *all.shifted.second.box, *all.kinds.cursor.at, *all.aligned.later.box,
         *all.small.box);
}

static All global;

int main(void) {
  TENURE_REF(All) object = TENURE_NEW(All);
  tenure_collect();
  global = make();
  All made = make();
  *object = made;
  made = (All){0};
  show(make());
  show(global);
  show(*object);
}
