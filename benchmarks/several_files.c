// Loops over small objects that another file makes and reads. With -DLIBRARY this is that file,
// with -DPROGRAM the loops, and with both the whole program.
//
// Usage: several_files temporaries|list COUNT

#include <stdio.h>
#include <stdlib.h>
#include <tenure.h>

TENURE_GC_FILE;

typedef TENURE_REF(struct Box) Box;
typedef TENURE_REF(struct Link) List;

Box box(long number);
long unbox(Box box);
List cons(Box head, List tail);
Box head(List list);
List tail(List list);

#ifdef LIBRARY
struct Box {
  long number;
};

struct Link {
  Box head;
  List tail;
};

Box box(long number) {
  Box made = TENURE_NEW(struct Box);
  made->number = number;
  return made;
}

List cons(Box head, List tail) {
  List made = TENURE_NEW(struct Link);
  made->head = head;
  made->tail = tail;
  return made;
}

long unbox(Box box) { return box->number; }
Box head(List list) { return list->head; }
List tail(List list) { return list->tail; }
#endif

#ifdef PROGRAM
static long temporaries(long count) {
  Box sum = box(0);
  for (long step = 0; step < count; ++step) {
    List pair = cons(sum, cons(box(step), 0));
    sum = box((unbox(head(pair)) * 31 + unbox(head(tail(pair)))) & 0xffffff);
  }
  return unbox(sum);
}

static long lists(long count) {
  enum { kLength = 1000 };
  long total = 0;
  for (long round = 0; round < count / kLength; ++round) {
    List list = 0;
    for (long step = 0; step < kLength; ++step) list = cons(box(step ^ round), list);
    for (; list; list = tail(list)) total += unbox(head(list));
  }
  return total;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  long count = strtol(argv[2], NULL, 10);
  printf("%ld\n", argv[1][0] == 't' ? temporaries(count) : lists(count));
}
#endif
