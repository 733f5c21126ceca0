// Merge sorts of references to records, with a new array for every part.

#include "suite.h"

MANAGED_FILE;

typedef struct {
  long key, serial;
} Record;
typedef REF(Record) Item;
typedef REF(Item) Array;

enum { kRounds = 10, kFew = 8 };

static Item record(long key, long serial) {
  Item made = NEW_RECORD(Record);
  made->key = key;
  made->serial = serial;
  return made;
}

static Array slice(Array items, long start, long count) {
  Array part = NEW_REFS(Item, count);
  COPY(part, items + start, count);
  return part;
}

static void sort(Array items, long count) {
  if (count <= kFew) {
    AT_FIRST_PEAK();
    for (long next = 1; next < count; ++next) {
      Item item = items[next];
      long at = next;
      for (; at > 0 && items[at - 1]->key > item->key; --at) items[at] = items[at - 1];
      items[at] = item;
    }
    return;
  }
  long half = count / 2, rest = count - half, low = 0, high = 0;
  Array left = slice(items, 0, half), right = slice(items, half, rest);
  sort(left, half);
  sort(right, rest);
  for (long at = 0; at < count; ++at) {
    bool takesLeft = high == rest || (low < half && left[low]->key <= right[high]->key);
    Item item = takesLeft ? left[low++] : right[high++];
    items[at] = item;
  }
  FREE(left), FREE(right);
}

int main(int argc, char **argv) {
  long size = argumentAt(1, argc, argv, 1000), state = 1;
  Array items = NEW_REFS(Item, size);
  for (long at = 0; at < size; ++at) items[at] = record(nextRandom(&state), at);
  for (long round = 0; round < kRounds; ++round) {
    Array sorted = slice(items, 0, size);
    sort(sorted, size);
    long total = 0;
    for (long at = 0; at < size; at += 16) total = (total * 31 + sorted[at]->serial) & 0x3fffffff;
    printf("%ld\n", total);
    for (long at = round % 4; at < size; at += 4) {
      FREE(items[at]);
      items[at] = record(nextRandom(&state), at);
    }
    FREE(sorted);
  }
}
