// Usage: full_collection tree|table OBJECTS
//
// Prints the milliseconds of a full collection, and the busiest worker's share of the marking.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure.h>

TENURE_GC_FILE;

typedef struct Node {
  TENURE_REF(struct Node) left, right;
} Node;
typedef TENURE_REF(Node) Tree;

static Tree tree(long count) {
  if (count == 0) return 0;
  Tree left = tree(count / 2), right = tree((count - 1) / 2), node = TENURE_NEW(Node);
  node->left = left;
  node->right = right;
  return node;
}

// Chains of random lengths, as in a hash table.
static TENURE_REF(Tree) table(long count) {
  TENURE_REF(Tree) chains = TENURE_NEW_ARRAY(Tree, count / 2);
  for (unsigned long left = count, state = 1; left != 0; --left) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    unsigned long place = (state >> 20) % (count / 2);
    Tree node = TENURE_NEW(Node);
    node->left = chains[place];
    chains[place] = node;
  }
  return chains;
}

int main(int argc, char **argv) {
  enum { kCollections = 5 };
  if (argc != 3) return 2;
  long count = strtol(argv[2], NULL, 10);
  TenureRef all = strcmp(argv[1], "tree") == 0 ? (TenureRef)tree(count) : (TenureRef)table(count);
  TenureStatistics before, after;
  tenure_collect();
  tenure_get_statistics(&before, sizeof before);
  for (int each = 0; each < kCollections; ++each) tenure_collect();
  tenure_get_statistics(&after, sizeof after);
  TENURE_KEEP_ALIVE(all);
  double shared = (double)(after.parallel_marked_bytes - before.parallel_marked_bytes);
  double busiest = (double)(after.busiest_worker_bytes - before.busiest_worker_bytes);
  double marked = (double)after.live_bytes * kCollections;
  printf("%f %f\n",
         (double)(after.pause_nanoseconds - before.pause_nanoseconds) / kCollections / 1e6,
         (marked - shared + busiest) / marked);
}
