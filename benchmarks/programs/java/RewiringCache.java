/** A port of c/rewiring_cache.c. */
public final class RewiringCache {
  private static final class Entry {
    int key;
    long[] value;
    Entry chain, newer, older;

    void unlink() {
      newer.older = older;
      older.newer = newer;
    }
  }

  private static void pushFront(Entry ring, Entry entry) {
    entry.older = ring.older;
    entry.newer = ring;
    ring.older.newer = entry;
    ring.older = entry;
  }

  private static void evict(Entry[] table, Entry entry) {
    entry.unlink();
    Entry before = table[entry.key % table.length];
    if (before == entry) {
      table[entry.key % table.length] = entry.chain;
      return;
    }
    while (before.chain != entry) before = before.chain;
    before.chain = entry.chain;
  }

  public static void main(String[] arguments) {
    int capacity = 6000 * Integer.parseInt(arguments[0]);
    long count = 0, total = 0;
    Random random = new Random();
    Stalls stalls = new Stalls();
    Entry[] table = new Entry[capacity];
    Entry ring = new Entry();
    ring.newer = ring.older = ring;
    long now = System.nanoTime();
    for (long step = 0; step < 8L * capacity; ++step) {
      int key = (int) ((random.next() * 128 + random.next() / 65536) % (2 * capacity));
      Entry entry = table[key % capacity];
      while (entry != null && entry.key != key) entry = entry.chain;
      if (entry != null) {
        long[] value = entry.value;
        total += value[0];
        entry.value = ring.older.value;
        ring.older.value = value;
        entry.unlink();
      } else {
        if (++count > capacity) evict(table, ring.newer);
        entry = new Entry();
        entry.key = key;
        entry.value = new long[4 + key % 19];
        entry.value[0] = step % 1000;
        entry.chain = table[key % capacity];
        table[key % capacity] = entry;
      }
      pushFront(ring, entry);
      now = stalls.recordSince(now);
    }
    System.out.println(count + " " + total);
    stalls.print();
  }
}
