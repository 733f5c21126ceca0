// The examples of docs/c-api.md.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenure_jit.h>

static const char kTags[] =
    "{\"version\": 1, \"name\": \"odd\", \"extends\": \"tenure\", \"tag_mask\": 1,"
    " \"immediate\": {\"mask\": 1, \"equals\": 0}}";

static const char kIr[] =
    "declare ptr addrspace(1) @tenure.tag(i64)\n"
    "declare void @report(ptr addrspace(1))\n"
    "define i32 @main() {\n"
    "  %number = call ptr addrspace(1) @tenure.tag(i64 21)\n"
    "  call void @report(ptr addrspace(1) %number)\n"
    "  ret i32 0\n"
    "}\n";

static void report(void *word) { printf("%ld in the JIT\n", (long)word); }

static void check(TenureError *error) {
  if (!error) return;
  fprintf(stderr, "%s\n", tenure_error_text(error));
  tenure_destroy_error(error);
  exit(1);
}

int main(void) {
  TenureCompiler *compiler = tenure_create_compiler(NULL);
  check(tenure_add_flag(compiler, "-O1"));
  check(tenure_describe_collector(compiler, kTags));

  TenureMark marks[] = {{TENURE_MANAGED, NULL}, {TENURE_NATIVE, "report"}};
  TenureSource sources[] = {{"answer.ll", kIr, strlen(kIr), marks, 2}, {.name = "report.c"}};
  check(tenure_build(compiler, sources, 2, TENURE_EMIT_EXECUTABLE, "answer"));

  TenureJit *jit;
  TenureModule module;
  TenureSymbol symbol;
  check(tenure_create_jit(compiler, &jit));
  check(tenure_jit_define(jit, "report", (void *)report, "void (ptr)"));
  check(tenure_jit_add(jit, &sources[0], &module));
  check(tenure_jit_lookup(jit, "main", &symbol));
  int status = ((int (*)(void))symbol.address)();
  check(tenure_jit_remove(jit, &module, 1));

  tenure_destroy_jit(jit);
  tenure_destroy_compiler(compiler);
  return status;
}
