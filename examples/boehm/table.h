// A table of words, on Boehm's collector. docs/from-boehm.md moves this program to Tenure.

#ifndef TABLE_H_
#define TABLE_H_

#include <stddef.h>

typedef struct Entry {
  char *word;
  long count;
} Entry;

typedef struct {
  Entry **entries;
  size_t size, capacity;
} Table;

// Adds the word if it is new.
Entry *lookUp(Table *table, const char *word);

#endif  // TABLE_H_
