// examples/binary_trees.mlir, step for step, in C on Boehm's collector.

#include <gc/gc.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
  struct Node *left;
  struct Node *right;
} Node;

static Node *build(int depth) {
  if (depth <= 0) return GC_NEW(Node);
  Node *left = build(depth - 1);
  Node *right = build(depth - 1);
  Node *node = GC_NEW(Node);
  node->left = left;
  node->right = right;
  return node;
}

static long check(const Node *tree) {
  return tree->left ? check(tree->left) + check(tree->right) + 1 : 1;
}

static long churn(long trees, int depth) {
  long total = 0;
  for (long i = 0; i < trees; ++i) total += check(build(depth));
  return total;
}

int main(int argc, char **argv) {
  GC_INIT();
  int maxDepth = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 10;
  printf("stretch tree of depth %d\t check: %ld\n", maxDepth + 1, churn(1, maxDepth + 1));
  Node *longLived = build(maxDepth);
  for (int depth = 4; depth <= maxDepth; depth += 2) {
    long trees = 1L << (maxDepth - depth + 4);
    printf("%ld\t trees of depth %d\t check: %ld\n", trees, depth, churn(trees, depth));
  }
  printf("long lived tree of depth %d\t check: %ld\n", maxDepth, check(longLived));
  return 0;
}
