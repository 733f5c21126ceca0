// Serves 10,000 requests a second. Each makes some garbage, and replaces one cart. A request's
// time counts from when it was due, so a stall also delays those behind it. The argument is about
// the size of all carts in megabytes.

#include "stalls.h"
#include "suite.h"

MANAGED_FILE;

enum { kInterval = 100000, kCartDepth = 8, kScratchDepth = 9 };

typedef struct Node {
  REF(struct Node) left, right;
  long number;
} Node;
typedef REF(Node) Tree;

static Tree build(long depth, long number) {
  if (depth == 0) return 0;
  Tree left = build(depth - 1, number + 1), right = build(depth - 1, number + 2), tree = NEW(Node);
  tree->left = left;
  tree->right = right;
  tree->number = number;
  return tree;
}

static long sum(Tree tree) { return tree ? tree->number + sum(tree->left) + sum(tree->right) : 0; }

int main(int argc, char **argv) {
  long count = 128 * argumentAt(1, argc, argv, 1), state = 1, total = 0;
  REF(Tree) carts = NEW_NULLS(Tree, count);
  for (long index = 0; index < count; ++index) carts[index] = build(kCartDepth, index);
  long due = nanoseconds();
  for (long request = 0; request < 2 * count; ++request, due += kInterval) {
    while (nanoseconds() < due) continue;
    long index = nextRandom(&state) % count;
    long answer = sum(build(kScratchDepth, request)) + sum(carts[index]);
    carts[index] = build(kCartDepth, answer % 1000);
    total += answer;
    recordSince(due);
  }
  printf("%ld\n", total);
  printStalls();
}
