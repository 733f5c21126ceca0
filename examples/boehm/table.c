#include "table.h"

#include <gc.h>
#include <stdlib.h>
#include <string.h>

void *allocate(size_t size) {
  void *memory = GC_MALLOC(size);
  if (!memory) abort();
  return memory;
}

Entry *lookUp(Table *table, const char *word) {
  for (size_t at = 0; at < table->size; ++at) {
    if (strcmp(table->entries[at]->word, word) == 0) return table->entries[at];
  }
  if (table->size == table->capacity) {
    table->capacity = 2 * table->capacity + 1;
    table->entries = GC_REALLOC(table->entries, table->capacity * sizeof(Entry *));
  }
  Entry *entry = allocate(sizeof *entry);
  entry->word = GC_STRDUP(word);
  return table->entries[table->size++] = entry;
}
