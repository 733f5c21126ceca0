// Checking, compiling and linking, for a front end in any language. It needs none of LLVM's
// headers, and the front end may have an LLVM of its own. docs/c-api.md is the guide.

#ifndef TENURE_COMPILER_H_
#define TENURE_COMPILER_H_

#include "tenure_error.h"

#ifdef __cplusplus
extern "C" {
#endif

// As in "0.1.0".
const char *tenure_release(void);

// Settings. Once they are made, several threads may check and build with them at once.
typedef struct TenureCompiler TenureCompiler;

// `driver` is the path of the program `tenure`. Null means the one beside libtenure-c.so.
TenureCompiler *tenure_create_compiler(const char *driver);
void tenure_destroy_compiler(TenureCompiler *compiler);

// One of the driver's flags, with its value in the same word: "-O0", "-g", "-lm" or "-Iinclude".
TenureError *tenure_add_flag(TenureCompiler *compiler, const char *flag);

// Each chooses the collector that takes the place of "tenure": one that is built in, or the one
// that `json` describes.
TenureError *tenure_choose_collector(TenureCompiler *compiler, const char *name);
TenureError *tenure_describe_collector(TenureCompiler *compiler, const char *json);

// The handler gets every diagnostic about the sources, on the calling thread. Without one, warnings
// and remarks are dropped; nothing is ever printed.
void tenure_set_diagnostic_handler(TenureCompiler *compiler, TenureDiagnosticHandler *handler,
                                   void *context);

// In LLVM IR these are `gc "tenure"`, "tenure-native" and "gc-leaf-function".
typedef enum { TENURE_MANAGED, TENURE_NATIVE, TENURE_LEAF } TenureMarkKind;

typedef struct {
  TenureMarkKind kind;
  const char *function;  // With TENURE_MANAGED, null means every definition that is not native.
} TenureMark;

typedef struct {
  const char *name;      // Its extension gives the language, as for the driver.
  const void *contents;  // If it is null, the file of that name is read.
  size_t size;
  const TenureMark *marks;  // Only for LLVM IR.
  size_t mark_count;
} TenureSource;

// Does as `tenure check`: it compares the sources too, and makes no code.
TenureError *tenure_check(const TenureCompiler *compiler, const TenureSource *sources,
                          size_t count);

typedef enum {
  TENURE_EMIT_EXECUTABLE,
  TENURE_EMIT_SHARED_LIBRARY,
  TENURE_EMIT_OBJECT,
  TENURE_EMIT_ASSEMBLY,
  TENURE_EMIT_LLVM,     // Lowered IR, as text.
  TENURE_EMIT_BITCODE,  // A library to inline from.
} TenureEmit;

// Does as `tenure build`. After an error, the file at `output` is as it was.
TenureError *tenure_build(const TenureCompiler *compiler, const TenureSource *sources, size_t count,
                          TenureEmit emit, const char *output);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // TENURE_COMPILER_H_
