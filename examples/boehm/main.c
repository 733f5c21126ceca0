// Prints the words of its input, the most frequent first.

#include <gc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "table.h"

enum { kLineSize = 4096 };

static int byCount(const void *left, const void *right) {
  const Entry *first = *(Entry *const *)left, *second = *(Entry *const *)right;
  if (first->count != second->count) return first->count > second->count ? -1 : 1;
  return strcmp(first->word, second->word);
}

int main(void) {
  GC_INIT();
  Table table = {0};
  char *line = GC_MALLOC_ATOMIC(kLineSize);
  while (fgets(line, kLineSize, stdin)) {
    for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n"))
      lookUp(&table, word)->count++;
  }
  qsort(table.entries, table.size, sizeof(Entry *), byCount);
  for (size_t at = 0; at < table.size; ++at)
    printf("%ld %s\n", table.entries[at]->count, table.entries[at]->word);
}
