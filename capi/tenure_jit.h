// A JIT for managed code, in the caller's process. docs/c-api.md is the guide.

#ifndef TENURE_JIT_H_
#define TENURE_JIT_H_

#include "tenure_compiler.h"

#ifdef __cplusplus
extern "C" {
#endif

// Any thread may use one, even from a native function that its code has called. While a constructor
// runs, other threads wait for it.
typedef struct TenureJit TenureJit;

// The number of a module in its JIT. It is never 0, and never given out twice.
typedef size_t TenureModule;

// The JIT copies the compiler's settings. Unless the process has a runtime, this loads the one of
// their collector. A process has one collector, which all its JITs share.
TenureError *tenure_create_jit(const TenureCompiler *compiler, TenureJit **jit);

// Removes every module. None of their code may be running.
void tenure_destroy_jit(TenureJit *jit);

// Checks the source and adds it. It may use symbols of modules that come later: it is linked when
// one of its own is first needed. `module` may be null.
TenureError *tenure_jit_add(TenureJit *jit, const TenureSource *source, TenureModule *module);

// Frees the modules' code and globals. None of their code may be running, or be called again
// through a pointer. It is an error if a module that stays names one of their symbols.
TenureError *tenure_jit_remove(TenureJit *jit, const TenureModule *modules, size_t count);

// Modules can use what the process exports, what is defined here, and what these libraries export.
// A function that is defined here is native. Unless `type` is null, modules must declare it so.
TenureError *tenure_jit_define(TenureJit *jit, const char *name, void *address, const char *type);
TenureError *tenure_jit_load_library(TenureJit *jit, const char *path);

// The address and the type last until the module is removed.
typedef struct {
  void *address;
  TenureModule module;
  // A function's, as in "i64 (ptr, i8 zeroext)", with any byval, sret, signext and zeroext. It is
  // empty for a variable.
  const char *type;
} TenureSymbol;

// Links the module that defines `name`, and runs the constructors that have not run yet. It is an
// error if `name` is a thread-local, or a function that native code cannot call.
TenureError *tenure_jit_lookup(TenureJit *jit, const char *name, TenureSymbol *symbol);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // TENURE_JIT_H_
