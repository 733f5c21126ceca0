// The part of a generated C program that follows from the shape of its struct alone.

#ifndef TENURE_FUZZ_PROGRAMS_C_PRELUDE_H_
#define TENURE_FUZZ_PROGRAMS_C_PRELUDE_H_

#include <string_view>

namespace tenure::fuzz {

// It takes the fields of Record, an expression that hashes `r`, and the type and the functions of
// Value.
inline constexpr std::string_view kCPrelude = R"(#ifdef PLAIN
void *calloc(unsigned long, unsigned long);
static void *allocate(long size, long length) {
  long *header = calloc(1, 16 + size);
  header[1] = length;
  return header + 2;
}
#define TENURE_GC_FILE
#define TENURE_STATIC
#define TENURE_REF(T) __typeof__(T *)
#define TENURE_INTERIOR(T) struct { T *at; }
#define TENURE_NEW(T) (T *)allocate(sizeof(T), 0)
#define TENURE_NEW_ARRAY(T, n) (T *)allocate(sizeof(T) * (n), n)
#define TENURE_NEW_BLOCK TENURE_NEW_ARRAY
#define TENURE_NEW_FLEXIBLE(T, n) (T *)allocate(sizeof(T) + sizeof(Record) * (n), n)
#define TENURE_LENGTH(ref) ((long *)(ref))[-1]
#define TENURE_TAG(T, n) (T *)((n) << 1 | 1)
#define TENURE_UNTAG(ref) ((long)(ref) >> 1)
#define TENURE_IS_IMMEDIATE(ref) ((long)(ref) & 1)
#define TENURE_COPY(to, from, n) __builtin_memmove(to, from, sizeof *(to) * (n))
#define TENURE_PIN(name, ref) unsigned char *name = ref
#define TENURE_WHEN(...)
#define TENURE_BOXED(mask, pattern) unsigned long
#define TENURE_AMBIGUOUS unsigned long
#define tenure_collect()
#define tenure_add_roots(trace, holder)
#define tenure_visit(visitor, slot)
#define tenure_hide(ref) (Int)(ref)
#define tenure_reveal(bits) (bits)
typedef void TenureVisitor;
#else
#include <tenure.h>
#endif

typedef unsigned long Int;
typedef TENURE_REF(struct Object) Any;  // Null, an immediate or an object.
typedef Any Node;
typedef TENURE_REF(Any) Slot;
typedef Slot Slots;
typedef TENURE_REF(unsigned char) Cursor;
typedef $2 Value;
typedef struct {$0 } Record;
typedef struct { Any first; Record items[]; } Table;
typedef TENURE_REF(Table) Records;
typedef struct Object {
  Int n;
  Record record;
  Slots slots;
  Records records;
  TENURE_INTERIOR(unsigned char) cursor;
  Cursor loose;
  _Atomic(Any) shared;
} Object;

typedef Int Code(Node, Int);
typedef struct { Node env; Code *code; } EnvFirst;
typedef struct { Code *code; Node env; } CodeFirst;
typedef int Order(const void *, const void *);

void fuzz_print(Int);
int _setjmp(void *) __attribute__((returns_twice));
void longjmp(void *, int) __attribute__((noreturn));
void qsort(void *, Int, Int, Order *);

static Int traced[4], traced_count;
static void trace(void *holder, TenureVisitor *visitor) {
  for (Int i = 0; i < traced_count; ++i) tenure_visit(visitor, &traced[i]);
}

void *memchr(const void *, int, Int);
static unsigned char outside[9];
__attribute__((noinline)) static Int peek(const unsigned char *byte, Int n) { tenure_collect(); return *byte + n; }
static Int borrow(__attribute__((noescape)) unsigned char *byte, Int n) { tenure_collect(); return *byte += n; }

TENURE_GC_FILE;
static TENURE_STATIC Object fixed = {.n = 7};
static Any global_slots[3] = {&fixed};
static Record global_records[3], *block_records;
static _Thread_local Record local_records[3];
static Cursor global_cursor;
static long fuel;
Int room = 1 << 20;
$3
static Int hash(Any any, int depth);
static Int hash_record(Record r, int depth) { return $1; }
static Int hash(Any any, int depth) {
  if (TENURE_IS_IMMEDIATE(any)) return TENURE_UNTAG(any);
  if (!any || depth == 0) return any ? any->n : 0;
  return any->n + 3 * hash_record(any->record, depth - 1) + 5 * hash(any->shared, depth - 1) +
         (any->slots ? hash(*any->slots, depth - 1) : 0) + (any->cursor.at ? *any->cursor.at : 0) +
         (any->loose ? 7 * *any->loose : 0) +
         (any->records ? hash_record(any->records->items[0], depth - 1) : 0);
}
static Node node(Int n) {
  Node made = TENURE_NEW(Object);
  made->n = n;
  return made;
}
__attribute__((noinline)) Record same(Record r) {
  tenure_collect();
  return r;
}
static void set(Record *to, Record from) { *to = same(from); }

typedef TENURE_REF(struct Pair) Pair;
struct Pair { Int n; unsigned half; Any ref; Pair next; };
static Pair kept_pair;
static Pair pair(Int n, Any ref) { Pair made = TENURE_NEW(struct Pair); made->n = n; made->ref = ref; return made; }
__attribute__((noinline)) static void show_pair(Pair shown) { fuzz_print(shown->n++ + shown->half + hash(shown->ref, 0) + (shown->next ? shown->next->n : 0) + (shown == kept_pair)); }
typedef struct { Int n; Cursor at; } Span;
static void put(Node to, Cursor cursor) { to->loose = cursor; }
static void put_through(TENURE_REF(Cursor) to, Cursor *from) { *to = *from; }
static void put_bytes(TENURE_REF(void) to, const void *from) { __builtin_memcpy(to, from, sizeof(Cursor)); }
static Span span(Cursor cursor) { return (Span){node(0)->n, cursor}; }

static Any last_of(int count, ...) {
  __builtin_va_list more;
  __builtin_va_start(more, count);
  Any last = 0;
  while (count-- > 0) { node(0); last = __builtin_va_arg(more, Any); }
  __builtin_va_end(more);
  return last;
}

static Int add(Node env, Int n) { return node(n)->n + env->n; }
static Int multiply(Node env, Int n) { return env->n * n; }
__attribute__((noinline)) static EnvFirst make_EnvFirst(Node env, Int n) { return (EnvFirst){env, n & 1 ? add : multiply}; }
__attribute__((noinline)) static CodeFirst make_CodeFirst(Node env, Int n) { return (CodeFirst){n & 1 ? add : multiply, env}; }

__attribute__((noinline)) static Int finish(Record r, int depth) { tenure_collect(); return hash_record(r, depth); }
#ifdef __aarch64__
__attribute__((noinline)) static Int pass_on(Record r, int depth) { return finish(r, depth); }
#else
__attribute__((noinline)) static Int pass_on(Record r, int depth) { __attribute__((musttail)) return finish(r, depth); }
#endif

static void leave(long *to) { node(0); longjmp(to, 1); }
static void leave_pinned(Cursor cursor, long *to) { TENURE_PIN(raw, cursor); node(0); ++*raw; leave(to); }

// Deep enough for watermarks. Its frames change on the way back, and one lends a local to the last.
__attribute__((noinline)) static Int descend(Record r, Any *lent, int depth);
__attribute__((noinline)) static Int lend(Record r, int depth) { Any own = 0; Int sum = descend(r, &own, depth); return sum + hash(own, 1); }
static Int descend(Record r, Any *lent, int depth) {
  Node own = depth % 16 ? &fixed : node(depth);
  if (depth == 0) { node(0); node(0); *lent = node(7); node(0); return hash_record(r, 1); }
  Int sum = depth == 24 ? lend(r, depth - 1) : descend(r, lent, depth - 1);
  if (depth == 12) { own = node(sum & 15); sum += descend(r, lent, 10); }
  return sum + hash(own, 0);
}

// Long enough to poll.
__attribute__((noinline)) static Int copy_long(Any first, Int shift) {
  enum { kLength = 33000 };
  Slots all = TENURE_NEW_ARRAY(Any, kLength + 8);
  all[0] = first; all[8191] = node(1); all[kLength - 1] = node(2);
  TENURE_COPY(all + shift, all, kLength);
  node(0);
  return hash(all[shift], 1) + hash(all[8191 + shift], 0) + hash(all[kLength - 1 + shift], 0);
}

static int by_hash(const void *a, const void *b) {
  tenure_collect();
  Int left = hash(*(const Any *)a, 0), right = hash(*(const Any *)b, 0);
  return (left > right) - (left < right);
}
static void sort(void *items, Int count, Int size, Order *order) { qsort(items, count, size, order); }
static void (*volatile sort_pointer)(void *, Int, Int, Order *) = qsort;
static void show_all(Any *all, Int count) { for (Int i = 0; i < count; ++i) fuzz_print(hash(all[i], 0)); }

void fuzz_observe(void) {
  fuel = 12;
  tenure_collect();
  fuzz_print(global_cursor ? *global_cursor : 0);
  for (int i = 0; i < 3; ++i) {
    fuzz_print(hash(global_slots[i], 2) + hash_record(global_records[i], 2));
    fuzz_print(hash_record(block_records[i], 2) + hash_record(local_records[i], 2));
  }
}
)";

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_C_PRELUDE_H_
