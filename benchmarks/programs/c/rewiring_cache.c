// A cache of small objects that drops its least recently used entry. A hit moves its entry to the
// front, and swaps values with the entry that was there. The argument is about its size in
// megabytes.

#include "stalls.h"
#include "suite.h"

MANAGED_FILE;

typedef REF(long) Value;

typedef struct Entry {
  long key;
  Value value;
  REF(struct Entry) chain, newer, older;
} Entry;
typedef REF(Entry) Link;

static void unlinkEntry(Link entry) {
  entry->newer->older = entry->older;
  entry->older->newer = entry->newer;
}

static void pushFront(Link ring, Link entry) {
  entry->older = ring->older;
  entry->newer = ring;
  ring->older->newer = entry;
  ring->older = entry;
}

static void evict(REF(Link) table, long capacity, Link entry) {
  unlinkEntry(entry);
  Link before = table[entry->key % capacity];
  if (before == entry) {
    table[entry->key % capacity] = entry->chain;
    return;
  }
  while (before->chain != entry) before = before->chain;
  before->chain = entry->chain;
}

int main(int argc, char **argv) {
  long capacity = 6000 * argumentAt(1, argc, argv, 1), count = 0, state = 1, total = 0;
  REF(Link) table = NEW_NULLS(Link, capacity);
  Link ring = NEW(Entry);
  ring->newer = ring->older = ring;
  long now = nanoseconds();
  for (long step = 0; step < 8 * capacity; ++step) {
    long high = nextRandom(&state),
         key = (high * 128 + nextRandom(&state) / 65536) % (2 * capacity);
    Link entry = table[key % capacity];
    while (entry && entry->key != key) entry = entry->chain;
    if (entry) {
      Value value = entry->value;
      total += value[0];
      entry->value = ring->older->value;
      ring->older->value = value;
      unlinkEntry(entry);
    } else {
      if (++count > capacity) evict(table, capacity, ring->newer);
      Value value = NEW_DATA(long, 4 + key % 19);
      value[0] = step % 1000;
      entry = NEW(Entry);
      entry->key = key;
      entry->value = value;
      entry->chain = table[key % capacity];
      table[key % capacity] = entry;
    }
    pushFront(ring, entry);
    now = recordSince(now);
  }
  printf("%ld %ld\n", count, total);
  printStalls();
}
