// Moves values through every kind of place, while collections run. Its includer defines `Value`,
// and `number`, `object`, `is_object`, `as_number`, `as_object` and `assign` for it.

#ifndef TENURE_TESTDATA_VALUES_WORKLOAD_H_
#define TENURE_TESTDATA_VALUES_WORKLOAD_H_

#include <stdio.h>
#include <string.h>

TENURE_GC_FILE;

#define APART __attribute__((noinline))

struct Pair {
  Value head, tail;
};
typedef TENURE_REF(struct Pair) Pair;

typedef struct {
  long before;
  Value first, second;
  Pair exact;
} Record;

static Value globals[8];
static _Thread_local Value own;

APART static void churn(void) {
  for (int i = 0; i < 3; i++) TENURE_KEEP_ALIVE(TENURE_NEW_ARRAY(long, 4));
}

APART static Value cons(Value head, Value tail) {
  Pair pair = TENURE_NEW(struct Pair);
  pair->head = head;
  pair->tail = tail;
  return object(pair);
}

APART static long sum(Value value) {
  if (!is_object(value)) return as_number(value);
  Pair pair = as_object(value);
  return sum(pair->head) + sum(pair->tail);
}

static Value list(long count) {
  Value result = number(0);
  for (long i = 1; i <= count; i++) result = cons(number(i), result);
  return result;
}

// The last ones are passed on the stack.
APART static long sum_of_many(Value a, Value b, Value c, Value d, Value e, Value f, Value g) {
  churn();
  return sum(a) + sum(b) + sum(c) + sum(d) + sum(e) + sum(f) + sum(g);
}

static Record swapped(Record record) {
  churn();
  return (Record){record.before, record.second, record.first, record.exact};
}

static Value (*volatile indirect)(Value, Value) = cons;

static void by_value(void) {
  Value a = list(3), b = list(4);
  churn();
  Record record = swapped((Record){1, a, b, as_object(list(5))});
  churn();
  printf("by value: %ld %ld %ld %ld\n", sum(record.first), sum(record.second),
         sum(object(record.exact)), sum(indirect(list(2), list(3))));
  printf("many: %ld\n",
         sum_of_many(list(1), list(2), number(7), list(3), list(4), list(5), list(6)));
}

static void in_roots(void) {
  Value *block = TENURE_NEW_BLOCK(Value, 2);
  Value local[4];
  for (int i = 0; i < 4; i++) {
    local[i] = list(i);
    globals[2 * i] = list(i + 4);
  }
  own = list(8);
  block[1] = list(9);
  tenure_collect();
  churn();
  printf("roots: %ld %ld %ld %ld\n", sum(local[3]), sum(globals[6]), sum(own), sum(block[1]));
  tenure_free_block(block);
}

// The arrays are old, so each store of a young value needs its barrier.
static void in_old_objects(void) {
  enum { kCount = 40 };
  TENURE_REF(Value) stored = TENURE_NEW_ARRAY(Value, kCount);
  TENURE_REF(Value) copied = TENURE_NEW_ARRAY(Value, kCount);
  TENURE_REF(Value) looped = TENURE_NEW_ARRAY(Value, kCount);
  TENURE_REF(Record) records = TENURE_NEW_ARRAY(Record, kCount);
  tenure_collect();
  for (int i = 0; i < kCount; i++) {
    assign(stored + i, list(i % 4));
    churn();
    TENURE_REF(Value) young = TENURE_NEW_ARRAY(Value, 2);
    Value value = list(2);
    young[1] = value;
    TENURE_COPY(copied + i, young + 1, 1);
    records[i] = (Record){i, list(1), number(i), as_object(list(2))};
  }
  TENURE_REF(Value) young = TENURE_NEW_ARRAY(Value, kCount);
  Value shared = list(4);
  for (int i = 0; i < kCount; i++) young[i] = i % 2 ? shared : number(1);
  for (int i = 0; i < kCount; i++) looped[i] = young[i];
  for (int round = 0; round < 2; round++) {
    churn();
    long totals[4] = {0};
    for (int i = 0; i < kCount; i++) {
      Record record = records[i];
      churn();
      totals[0] += sum(stored[i]);
      totals[1] += sum(copied[i]);
      totals[2] += sum(looped[i]);
      totals[3] += sum(record.first) + sum(record.second) + sum(object(record.exact));
    }
    printf("old: %ld %ld %ld %ld\n", totals[0], totals[1], totals[2], totals[3]);
    tenure_collect();
  }
}

// A number that looks like an address is still a number.
static void look_alikes(void) {
  TENURE_REF(Value) slot = TENURE_NEW(Value);
  Pair target = TENURE_NEW(struct Pair);
  volatile long address = (long)tenure_hide(target);
  assign(slot, number(address));
  tenure_collect();
  printf("look-alike: %d\n", as_number(*slot) == address);
  TENURE_KEEP_ALIVE(target);
}

int main(void) {
  by_value();
  in_roots();
  in_old_objects();
  look_alikes();
}

#endif  // TENURE_TESTDATA_VALUES_WORKLOAD_H_
