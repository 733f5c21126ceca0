// Strings in the heap meet literals, libc and native code with no pins or casts.

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure.h>

typedef TENURE_REF(char) String;
typedef TENURE_REF(const char) Text;

typedef struct {
  Text name;
  long rank;
} Entry;

TENURE_GC static void churn(void) {
  tenure_collect();
  memset(TENURE_NEW_ARRAY(char, 64), '#', 64);
}

// Native code that keeps one pointer, and only borrows the other.
static const char *remembered;
__attribute__((noinline)) static void remember(const char *text) { remembered = text; }
__attribute__((noinline)) static char firstOf(__attribute__((noescape)) const char *text) {
  churn();
  return text[0];
}

TENURE_GC_FILE;

static Text fresh(Text text) {
  churn();
  return TENURE_STRDUP(text);
}

static Text format(const char *pattern, ...) {
  va_list more, again;
  va_start(more, pattern);
  va_copy(again, more);
  int length = vsnprintf(NULL, 0, pattern, more);
  churn();
  String made = TENURE_NEW_ARRAY(char, length + 1);
  vsnprintf(made, length + 1, pattern, again);
  va_end(again);
  va_end(more);
  return made;
}

static long sumOfRanks(int count, ...) {
  va_list entries;
  va_start(entries, count);
  long sum = 0;
  while (count-- > 0) {
    churn();
    TENURE_REF(Entry) entry = va_arg(entries, TENURE_REF(Entry));
    sum += entry->rank + strlen(entry->name);
  }
  va_end(entries);
  return sum;
}

static TENURE_REF(Entry) entry(Text name, long rank) {
  TENURE_REF(Entry) made = TENURE_NEW(Entry);
  *made = (Entry){name, rank};
  return made;
}

static int byName(const void *left, const void *right) {
  churn();
  return strcmp(((const Entry *)left)->name, ((const Entry *)right)->name);
}

static FILE *output(void) {
  churn();
  return stdout;
}

static Text kSeasons[] = {"spring", "summer"};

static void literals(const char *raw) {
  TENURE_REF(Entry) kept = entry(raw + 1, 0);
  Text chosen = kept->rank ? "none" : fresh(kSeasons[1]);
  churn();
  printf("%s %s %s %d\n", kept->name, chosen, kept->rank ? "none" : fresh("fall"), raw == chosen);
  fputs(fresh("late arguments\n"), output());
}

static void searches(void) {
  Text line = fresh("key=value;rest");
  Text value = strchr(line, '=') + 1;
  long length = strchr(value, ';') - value;
  *strrchr(line, ';') = 0;
  churn();
  printf("%s %ld %d\n", value, length, strstr(line, "nothing") == NULL);

  Text end;
  long number = strtol(fresh("42 apples"), (char **)&end, 10);
  churn();
  printf("%ld%s\n", number, end);

  String rest;
  for (Text word = strtok_r(TENURE_STRDUP("a b c"), " ", (char **)&rest); word;
       word = strtok_r(NULL, " ", (char **)&rest)) {
    churn();
    printf("[%s]", word);
  }
  for (Text word = tenure_strtok(TENURE_STRNDUP("d,e,f", 3), ","); word;
       word = tenure_strtok(NULL, ",")) {
    churn();
    printf("[%s]", word);
  }

  char source[] = "from a file\n";
  FILE *file = fmemopen(source, sizeof source, "r");
  Text read = fgets(TENURE_NEW_ARRAY(char, 20), 20, file);
  fclose(file);
  churn();
  printf(" %s", read);
}

static void natives(void) {
  Text text = fresh("remembered");
  remember(text);
  churn();
  churn();
  printf("%s %c\n", remembered, firstOf(fresh("x")));
  TENURE_KEEP_ALIVE(text);

  String copy = strdup(text);
  puts(TENURE_RAW(copy));
  TENURE_FREE(copy);
  TENURE_FREE(text);
}

static void arrays(void) {
  TENURE_REF(Entry) all = NULL;
  const char *names[] = {"pear", "apple", "quince", "fig"};
  for (int count = 0; count < 4; ++count) {
    all = TENURE_RESIZE(all, count + 1);
    Text name = fresh(names[count]);
    all[count] = (Entry){name, count};
  }
  TENURE_SORT(all, 4, byName);
  all = TENURE_RESIZE(all, 3);
  churn();
  for (int at = 0; at < TENURE_LENGTH(all); ++at) printf("%s:%ld\n", all[at].name, all[at].rank);
}

int main(void) {
  literals("?winter");
  searches();
  natives();
  puts(format("%s and %s", fresh("salt"), fresh("pepper")));
  printf("%ld\n", sumOfRanks(2, entry(fresh("ab"), 10), entry(fresh("cde"), 20)));
  arrays();
}
