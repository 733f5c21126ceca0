// The compiler and the JIT, in processes unlike Python's, whose tests cover the rest.

#include <signal.h>
#include <tenure_jit.h>
#include <unistd.h>

#include "expect.h"

static const char kSeven[] =
    "@bytes = constant { ptr, [0 x [0 x i8]] } zeroinitializer, section \"tenure.layout\"\n"
    "declare ptr addrspace(1) @tenure.alloc(ptr, i64)\n"
    "declare i64 @tenure.length(ptr addrspace(1))\n"
    "declare void @tenure_collect()\n"
    "@kept = global ptr addrspace(1) null\n"
    "define i64 @seven() {\n"
    "  %made = call ptr addrspace(1) @tenure.alloc(ptr @bytes, i64 7)\n"
    "  store ptr addrspace(1) %made, ptr @kept\n"
    "  call void @tenure_collect()\n"
    "  %moved = load ptr addrspace(1), ptr @kept\n"
    "  %length = call i64 @tenure.length(ptr addrspace(1) %moved)\n"
    "  ret i64 %length\n"
    "}\n";
static const TenureMark kAll = {TENURE_MANAGED, NULL};
static const TenureSource kSource = {"seven.ll", kSeven, sizeof kSeven - 1, &kAll, 1};

static void count(const TenureDiagnostic *diagnostic, void *errors) {
  EXPECT(strcmp(diagnostic->file, "bad.ll") == 0);
  EXPECT(diagnostic->line == 2 && diagnostic->column == 1);
  *(int *)errors += diagnostic->severity == TENURE_ERROR;
}

static void checksWhateverTheCallerHasDoneToItsProcess(TenureCompiler *compiler) {
  signal(SIGCHLD, SIG_IGN);
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  int errors = 0;
  tenure_set_diagnostic_handler(compiler, count, &errors);
  EXPECT_SUCCESS(tenure_check(compiler, &kSource, 1));
  EXPECT_ERROR(tenure_check(compiler, &(TenureSource){"bad.ll", "\nbad", 4}, 1),
               "bad.ll:2:1: error: ");
  EXPECT(errors == 1);
  tenure_set_diagnostic_handler(compiler, NULL, NULL);
}

static void refusesBadArguments(TenureCompiler *compiler) {
  EXPECT_ERROR(tenure_check(compiler, NULL, 0), "no input");
  EXPECT_ERROR(tenure_check(compiler, &(TenureSource){NULL}, 1), "needs a name");
  EXPECT_ERROR(tenure_build(compiler, &kSource, 1, TENURE_EMIT_OBJECT, NULL), "needs an output");
  TenureSource unnamed = kSource;
  unnamed.marks = &(TenureMark){TENURE_NATIVE, NULL};
  EXPECT_ERROR(tenure_check(compiler, &unnamed, 1), "needs the name of its function");

  TenureCompiler *lost = tenure_create_compiler("/no/such/tenure");
  EXPECT_ERROR(tenure_check(lost, &kSource, 1), "/no/such/tenure: error: ");
  tenure_destroy_compiler(lost);
}

// The arguments are the JIT's collector, and the error that it must give, if any.
int main(int argc, char **argv) {
  TenureCompiler *compiler = tenure_create_compiler(NULL);
  checksWhateverTheCallerHasDoneToItsProcess(compiler);
  refusesBadArguments(compiler);

  TenureJit *jit = NULL;
  EXPECT_SUCCESS(tenure_choose_collector(compiler, argv[1]));
  EXPECT_ERROR(tenure_create_jit(compiler, &jit), argc > 2 ? argv[2] : NULL);
  tenure_destroy_compiler(compiler);
  if (!jit) return 0;

  TenureModule module = 0;
  TenureSymbol symbol;
  EXPECT_SUCCESS(tenure_jit_add(jit, &kSource, &module));
  EXPECT_SUCCESS(tenure_jit_lookup(jit, "seven", &symbol));
  EXPECT(symbol.module == module && strcmp(symbol.type, "i64 ()") == 0);
  EXPECT(((long (*)(void))symbol.address)() == 7);
  EXPECT_SUCCESS(tenure_jit_remove(jit, &module, 1));
  EXPECT_ERROR(tenure_jit_remove(jit, &module, 1), "not in the JIT");
  EXPECT_ERROR(tenure_jit_lookup(jit, "seven", &symbol), "no module defines");
  tenure_destroy_jit(jit);
}
