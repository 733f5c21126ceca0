// Objects that the optimizer can keep out of the heap, wholly or on some paths, beside others that
// look the same and must keep their identity.
#include <stdio.h>
#include <tenure.h>

TENURE_GC_FILE;

typedef struct Box {
  long number;
  float weight;
  short flag;
  TENURE_REF(struct Box) next;
} Box;
typedef TENURE_REF(Box) Ref;

static Ref kept, other;

static Ref box(long number, Ref next) {
  Ref made = TENURE_NEW(Box);
  made->number = number;
  made->weight = (float)number / 2;
  made->next = next;
  return made;
}

[[gnu::noinline]] static void keep(Ref object) {
  other = kept;
  kept = object;
  object->flag += 1;
}

[[gnu::noinline]] static long accumulate(long count, Ref tail) {
  Ref sum = box(0, tail);
  for (long step = 0; step < count; ++step) sum = box(sum->number + step, sum->next);
  return sum->number + sum->next->number + (long)sum->weight + sum->flag;
}

[[gnu::noinline]] static Ref accumulateAndReturn(long count, Ref tail) {
  Ref sum = box(1, tail);
  for (long step = 0; step < count; ++step) sum = box(sum->number * 3 % 1001, sum->next);
  return sum;
}

[[gnu::noinline]] static long fibonacci(long count) {
  Ref one = box(1, 0), two = one;
  for (long step = 0; step < count; ++step) {
    Ref next = box(one->number + two->number, 0);
    one = two;
    two = next;
  }
  return two->number;
}

[[gnu::noinline]] static long best(long count) {
  Ref found = 0;
  for (long step = 0; step < count; ++step) {
    Ref candidate = box(step * 7 % 11, 0);
    if (!found || candidate->number > found->number) found = candidate;
  }
  return found ? found->number : -1;
}

// Both variables have one object, so a write through either shows through the other.
[[gnu::noinline]] static long aliases(long count) {
  Ref one = box(1, 0), two = box(2, 0);
  for (long step = 0; step < count; ++step) {
    if (step % 3 == 1) two = one;
    if (step % 5 == 4) one = box(step, 0);
    one->number += 10;
  }
  return one->number * 1000 + two->number;
}

[[gnu::noinline]] static long rarely(long number, Ref tail) {
  Ref made = box(number, tail);
  if (number % 4 != 0) return made->number + made->flag;
  keep(made);
  keep(made);
  return made->number + made->flag + (kept == other) + made->next->number;
}

// The paths meet again, and the object is read there.
[[gnu::noinline]] static long rejoins(long number) {
  Ref made = box(number, 0);
  if (number % 2 == 0) keep(made);
  return made->flag;
}

// It escapes many times, and is one object.
[[gnu::noinline]] static long repeatedly(long count) {
  Ref made = box(count, 0);
  if (count == 0) return made->number;
  for (long step = 0; step < count; ++step) keep(made);
  return kept->flag;
}

[[gnu::noinline]] static long histogram(long count) {
  long total = 0;
  for (long round = 0; round < 3; ++round) {
    TENURE_REF(int) bins = TENURE_NEW_ARRAY(int, 16);
    for (long step = 0; step < count; ++step) bins[step * step % 16] += 1;
    total = total * 100 + bins[(count + round) % 16] + (long)TENURE_LENGTH(bins);
  }
  return total;
}

// These are allocated together.
[[gnu::noinline]] static Ref chain(long number, Ref tail) {
  Ref first = box(number, 0), second = box(number + 1, 0), third = box(number + 2, tail);
  first->next = second;
  second->next = third;
  return first;
}

int main(void) {
  static volatile long counts[] = {0, 1, 4, 7, 40};
  Ref tail = box(1000, 0), list = 0;
  for (int index = 0; index < 5; ++index) {
    long count = counts[index];
    Ref last = accumulateAndReturn(count, tail);
    list = chain(count, list);
    printf("%ld %ld %ld %ld", accumulate(count, tail), last->number + last->next->number,
           fibonacci(count), best(count));
    printf(" %ld %ld", aliases(count), rarely(count, tail));
    printf(" %ld", rejoins(count));
    printf(" %ld %ld\n", repeatedly(count), histogram(count));
  }
  long total = 0;
  for (; list; list = list->next) total = total * 3 + list->number;
  printf("%ld\n", total);
}
