// What a dynamic language needs: layouts made at run time, copies, objects that stay in place, and
// references that only its own functions can find.

#include <stdio.h>
#include <string.h>
#include <tenure.h>

typedef TENURE_REF(long) Cell;

// As the layout "2r1i", with elements "r4".
typedef struct {
  short small;
  Cell first;
  char flag;
  TENURE_INTERIOR(char) inside;
  struct {
    Cell cell;
    int number;
  } elements[];
} Shaped;

// The frames of an interpreter, in memory that is no root.
typedef struct {
  long depth;
  uintptr_t slots[8];
} Frames;

// A reference in the low bits of a NaN.
typedef struct {
  uint64_t bits;
} Boxed;
static const uint64_t kNan = 0xfffcULL << 48;

static void traceFrames(void *holder, TenureVisitor *visitor) {
  Frames *frames = holder;
  for (long at = 0; at < frames->depth; ++at) tenure_visit(visitor, (void *)&frames->slots[at]);
}

static void traceBoxed(void *holder, TenureVisitor *visitor) {
  Boxed *boxed = holder;
  uint64_t address = boxed->bits & ~kNan;
  tenure_visit(visitor, &address);
  boxed->bits = address | kNan;
}

TENURE_GC_BEGIN

static Cell cell(long value) {
  Cell made = TENURE_NEW(long);
  *made = value;
  return made;
}

static void collectYoung(void) {
  TenureStatistics before, now;
  tenure_get_statistics(&before, sizeof before);
  do {
    static TenureRef volatile garbage;
    garbage = TENURE_NEW_ARRAY(long, 1000);
    tenure_get_statistics(&now, sizeof now);
  } while (now.minor_collections + now.major_collections ==
           before.minor_collections + before.major_collections);
}

static void showShaped(TENURE_REF(Shaped) object) {
  printf("%s: %d %ld %c %ld", (const char *)TENURE_WORD(object), object->small, *object->first,
         *object->inside.at, TENURE_LENGTH(object));
  for (long at = 0; at < TENURE_LENGTH(object); ++at) {
    printf(" %ld/%d", *object->elements[at].cell, object->elements[at].number);
  }
  printf("\n");
}

static void layouts(void) {
  const TenureLayout *layout = tenure_make_layout("Shaped", "2r1i", "r4", "class");
  TENURE_REF(Shaped) object = tenure_new(layout, 2);
  object->small = 7;
  object->first = cell(1);
  object->inside.at = TENURE_NEW_ARRAY(char, 9) + 3;
  *object->inside.at = 'x';
  for (int at = 0; at < 2; ++at) {
    object->elements[at].cell = cell(10 + at);
    object->elements[at].number = at;
  }
  TENURE_REF(Shaped) copy = tenure_clone(object), like = tenure_new_like(object, 5);
  object->first = cell(2);
  tenure_collect();
  showShaped(object);
  showShaped(copy);
  printf("%d %ld %d\n", tenure_layout_of(like) == layout, TENURE_LENGTH(like), !like->first);

  printf("%d\n", tenure_layout_of(cell(0)) == TENURE_LAYOUT(long));

  char letters[101] = "";
  memset(letters, 'r', 100);
  TENURE_REF(Cell) wide = tenure_new(tenure_make_layout("Wide", letters, 0, 0), 0);
  wide[99] = cell(99);
  tenure_collect();
  printf("%ld\n", *wide[99]);
}

static void fixedObjects(void) {
  for (long count = 1; count <= 10000; count *= 100) {
    TENURE_REF(Cell) array = tenure_new_fixed(TENURE_LAYOUT(Cell[]), count);
    void *before = tenure_fixed_address(array);
    array[count - 1] = cell(count);
    collectYoung();
    tenure_collect();
    tenure_collect();
    printf("%d %ld %ld\n", tenure_fixed_address(array) == before, TENURE_LENGTH(array),
           *array[count - 1]);
  }
}

static void rootCallbacks(void) {
  static Frames frames;
  tenure_add_roots(traceFrames, &frames);
  for (int at = 0; at < 3; ++at) {
    frames.slots[at] = tenure_hide(cell(20 + at));
    frames.depth = at + 1;
    collectYoung();
  }
  tenure_collect();
  for (int at = 0; at < 3; ++at) printf("%ld\n", *(Cell)tenure_reveal(frames.slots[at]));
  tenure_remove_roots(traceFrames, &frames);
}

__attribute__((noinline)) static void box(TENURE_REF(Boxed) boxed, Cell value) {
  boxed->bits = tenure_hide(value) | kNan;
  tenure_barrier(boxed, traceBoxed);
}

static long unbox(TENURE_REF(Boxed) boxed) { return *(Cell)tenure_reveal(boxed->bits & ~kNan); }

static void hooks(void) {
  TENURE_REF(Boxed) boxed = TENURE_NEW(Boxed);
  box(boxed, cell(30));
  tenure_collect();
  box(boxed, cell(31));  // From old to young.
  collectYoung();
  printf("%ld\n", unbox(boxed));
  {
    Cell young = cell(32);
    TENURE_PIN(pinned, young);  // So it stays young through one collection, and moves in the next.
    box(boxed, young);
    collectYoung();
  }
  collectYoung();
  TENURE_REF(Boxed) copy = tenure_clone(boxed);
  collectYoung();
  tenure_collect();
  printf("%ld %ld\n", unbox(boxed), unbox(copy));
}

static void hashes(void) {
  static TENURE_STATIC long constant;
  Cell one = cell(1), other = cell(1);
  uint64_t hash = tenure_hash(one), ofConstant = tenure_hash(&constant);
  collectYoung();
  tenure_collect();
  printf("%d %d %d\n", tenure_hash(one) == hash, tenure_hash(other) == hash,
         tenure_hash(&constant) == ofConstant);
}

int main(void) {
  layouts();
  fixedObjects();
  rootCallbacks();
  hooks();
  hashes();
}

TENURE_GC_END
