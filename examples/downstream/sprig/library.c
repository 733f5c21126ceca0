// The primitives that are not compiled inline. Each takes the place of its call, for errors.

#include "sprig/library.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <tenure.h>

TENURE_GC_FILE;

typedef TenureRef Value;
typedef TENURE_REF(char) String;
typedef TENURE_REF(Value) Vector;
typedef struct {
  Value car, cdr;
} Pair;

enum { kMaxLength = 1 << 28, kMaxPrintedDepth = 20 };

// Every function compares the stack pointer with this.
uintptr_t sprig_stack_limit;

static jmp_buf on_error;

static bool is(Value value, enum SprigKind kind) {
  return value && !TENURE_IS_IMMEDIATE(value) && (uintptr_t)TENURE_WORD(value) == kind;
}

static Value integer(long number) { return TENURE_TAG(void, number); }

static Value truth(bool holds) { return holds ? integer(1) : 0; }

static void write_value(FILE *out, Value value, int depth) {
  if (!value) {
    fputs("nil", out);
  } else if (TENURE_IS_IMMEDIATE(value)) {
    fprintf(out, "%ld", TENURE_UNTAG(value));
  } else if (is(value, kSprigString)) {
    fwrite((String)value, 1, TENURE_LENGTH(value), out);
  } else if (is(value, kSprigClosure)) {
    fputs("<function>", out);
  } else if (depth == kMaxPrintedDepth) {
    fputs("...", out);
  } else if (is(value, kSprigVector)) {
    fputs("[", out);
    for (long index = 0; index < TENURE_LENGTH(value); index++) {
      if (index) fputs(" ", out);
      write_value(out, ((Vector)value)[index], depth + 1);
    }
    fputs("]", out);
  } else {
    for (const char *before = "("; is(value, kSprigPair); before = " ") {
      TENURE_REF(Pair) pair = value;
      fputs(before, out);
      write_value(out, pair->car, depth + 1);
      value = pair->cdr;
    }
    if (value) {
      fputs(" . ", out);
      write_value(out, value, depth + 1);
    }
    fputs(")", out);
  }
}

_Noreturn void sprig_fail(const char *place, const char *message, Value culprit) {
  fflush(stdout);
  fprintf(stderr, "%s: error: %s", place, message);
  write_value(stderr, culprit, 0);
  fputs("\n", stderr);
  longjmp(on_error, 1);
}

static long integer_in(const char *place, Value value) {
  if (!TENURE_IS_IMMEDIATE(value)) sprig_fail(place, "not an integer: ", value);
  return TENURE_UNTAG(value);
}

static long index_in(const char *place, Value value, long end) {
  long index = integer_in(place, value);
  if (index < 0 || index >= end) sprig_fail(place, "out of range: ", value);
  return index;
}

static long divisor_in(const char *place, Value value) {
  if (integer_in(place, value) == 0) sprig_fail(place, "cannot divide by ", value);
  return TENURE_UNTAG(value);
}

static long string_length(const char *place, Value value) {
  if (!is(value, kSprigString)) sprig_fail(place, "not a string: ", value);
  return TENURE_LENGTH(value);
}

static long vector_length(const char *place, Value value) {
  if (!is(value, kSprigVector)) sprig_fail(place, "not a vector: ", value);
  return TENURE_LENGTH(value);
}

static String new_string(long length) { return TENURE_NEW_WITH_WORD(char[], kSprigString, length); }

Value sprig_print(const char *place, Value value) {
  write_value(stdout, value, 0);
  if (puts("") == EOF) sprig_fail(place, "cannot print ", value);
  return 0;
}

Value sprig_error(const char *place, Value message) { sprig_fail(place, "", message); }

Value sprig_collect(const char *place __attribute__((unused))) {
  tenure_collect();
  return 0;
}

Value sprig_is_pair(const char *place __attribute__((unused)), Value value) {
  return truth(is(value, kSprigPair));
}

Value sprig_quotient(const char *place, Value left, Value right) {
  return integer(integer_in(place, left) / divisor_in(place, right));
}

Value sprig_remainder(const char *place, Value left, Value right) {
  return integer(integer_in(place, left) % divisor_in(place, right));
}

Value sprig_number_to_string(const char *place, Value number) {
  char digits[24];
  long length = snprintf(digits, sizeof digits, "%ld", integer_in(place, number));
  String string = new_string(length);
  TENURE_COPY(string, &digits[0], length);
  return string;
}

Value sprig_string_length(const char *place, Value string) {
  return integer(string_length(place, string));
}

Value sprig_string_append(const char *place, Value left, Value right) {
  long first = string_length(place, left), second = string_length(place, right);
  String string = new_string(first + second);  // This may move `left` and `right`.
  TENURE_COPY(string, (String)left, first);
  TENURE_COPY(string + first, (String)right, second);
  return string;
}

Value sprig_substring(const char *place, Value string, Value from, Value to) {
  long end = index_in(place, to, string_length(place, string) + 1);
  long start = index_in(place, from, end + 1);
  String part = new_string(end - start);
  TENURE_COPY(part, (String)string + start, end - start);
  return part;
}

Value sprig_string_equal(const char *place, Value left, Value right) {
  long length = string_length(place, left);
  return truth(length == string_length(place, right) && memcmp(left, right, length) == 0);
}

Value sprig_make_vector(const char *place, Value length, Value fill) {
  long count = index_in(place, length, kMaxLength);
  Vector vector = TENURE_NEW_WITH_WORD(Value[], kSprigVector, count);
  TENURE_FILL(vector, fill, count);
  return vector;
}

Value sprig_vector_length(const char *place, Value vector) {
  return integer(vector_length(place, vector));
}

Value sprig_vector_ref(const char *place, Value vector, Value index) {
  return ((Vector)vector)[index_in(place, index, vector_length(place, vector))];
}

Value sprig_vector_set(const char *place, Value vector, Value index, Value value) {
  ((Vector)vector)[index_in(place, index, vector_length(place, vector))] = value;
  return 0;
}

bool sprig_run(void *entry, bool shows) {
  struct rlimit stack;
  getrlimit(RLIMIT_STACK, &stack);
  uintptr_t size = stack.rlim_cur < 1 << 30 ? stack.rlim_cur : 1 << 30;
  sprig_stack_limit = (uintptr_t)&stack - size / 4 * 3;
  if (setjmp(on_error)) return false;
  Value result = ((Value (*)(void))entry)();
  if (shows && result) sprig_print("sprig", result);
  if (fflush(stdout) == 0 && !ferror(stdout)) return true;
  perror("sprig: error: cannot write the output");
  return false;
}
