// The errors and diagnostics of the C API. docs/c-api.md is the guide.

#ifndef TENURE_ERROR_H_
#define TENURE_ERROR_H_

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { TENURE_ERROR, TENURE_WARNING, TENURE_REMARK, TENURE_NOTE } TenureSeverity;

// A note belongs to the diagnostic before it. No string is null; one that is unknown is empty.
typedef struct {
  TenureSeverity severity;
  const char *file;
  unsigned line;  // From 1, like the column. 0 if it is unknown.
  unsigned column;
  const char *function;  // For IR without debug information, in place of a line.
  const char *message;
  const char
      *text;  // All of that as a compiler prints it, with the source line or the instruction.
} TenureDiagnostic;

// The diagnostic lasts until the handler returns.
typedef void TenureDiagnosticHandler(const TenureDiagnostic *diagnostic, void *context);

// A function that can fail returns one of these, which the caller destroys, or null on success.
typedef struct TenureError TenureError;

// The text of all its diagnostics, ready to print. This and they last as long as the error.
const char *tenure_error_text(const TenureError *error);

// At least one of them is an error.
const TenureDiagnostic *tenure_error_diagnostics(const TenureError *error, size_t *count);

// It ignores null.
void tenure_destroy_error(TenureError *error);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // TENURE_ERROR_H_
