// Checks for the tests of the C API, which are in C to show that its headers are.

#ifndef TENURE_CAPI_TESTS_EXPECT_H_
#define TENURE_CAPI_TESTS_EXPECT_H_

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure_error.h>

static inline void expectAt(int line, bool holds, const char *text) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, text);
  exit(1);
}

static inline void expectPartAt(int line, const char *text, const char *part) {
  expectAt(line, strstr(text, part) != NULL, text);
}

// With no `part`, there must be no error.
static inline void expectErrorAt(int line, TenureError *error, const char *part) {
  expectAt(line, !error == !part, error ? tenure_error_text(error) : "there is no error");
  if (error) expectPartAt(line, tenure_error_text(error), part);
  tenure_destroy_error(error);
}

#define EXPECT(condition) expectAt(__LINE__, condition, #condition)
#define EXPECT_PART(text, part) expectPartAt(__LINE__, text, part)
#define EXPECT_SUCCESS(call) expectErrorAt(__LINE__, call, NULL)
#define EXPECT_ERROR(call, part) expectErrorAt(__LINE__, call, part)

#endif  // TENURE_CAPI_TESTS_EXPECT_H_
