// What heap.snapshot and statistics.json were taken from.
#include <tenure.h>

typedef struct Leaf {
  long values[8];
} Leaf;

typedef struct Link {
  TENURE_REF(Leaf) leaf;
  TENURE_REF(struct Link) next;
} Link;

TENURE_REF(Link) list;

TENURE_GC int main(void) {
  for (int i = 0; i < 3; ++i) {
    TENURE_REF(Link) link = TENURE_NEW(Link);
    link->next = list;
    list = link;
    if (i == 0) link->leaf = TENURE_NEW(Leaf);
  }
  return tenure_write_snapshot("heap.snapshot");
}
