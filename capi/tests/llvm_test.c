// A front end on LLVM's C API.
//
//   llvm_test check|compile INPUT [COLLECTOR [LIBRARY]]
//
// `compile` writes out.o. The collector "odd" is one of its own.

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <tenure_llvm.h>

#include "expect.h"

static const char kOdd[] =
    "{\"version\": 1, \"name\": \"odd\", \"extends\": \"tenure\", \"tag_mask\": 1,"
    " \"immediate\": {\"mask\": 1, \"equals\": 0}}";

static LLVMMemoryBufferRef readFile(const char *path) {
  LLVMMemoryBufferRef contents = NULL;
  char *message = NULL;
  EXPECT(!LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &message));
  return contents;
}

static LLVMTargetMachineRef createMachine(void) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  char *triple = LLVMGetDefaultTargetTriple(), *message = NULL;
  LLVMTargetRef target = NULL;
  EXPECT(!LLVMGetTargetFromTriple(triple, &target, &message));
  return LLVMCreateTargetMachine(target, triple, LLVMGetHostCPUName(), "", LLVMCodeGenLevelDefault,
                                 LLVMRelocPIC, LLVMCodeModelDefault);
}

static void print(const TenureDiagnostic *diagnostic, void *stream) {
  fprintf(stream, "%d [%s] [%s] %s\n", diagnostic->severity, diagnostic->file, diagnostic->function,
          diagnostic->message);
}

int main(int argc, char **argv) {
  EXPECT(!tenure_register_collector(kOdd));
  EXPECT_PART(LLVMGetErrorMessage(tenure_register_collector(kOdd)), "already a collector");
  EXPECT_PART(LLVMGetErrorMessage(tenure_register_collector("{")), "invalid JSON");

  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = NULL;
  char *message = NULL;
  EXPECT(!LLVMParseIRInContext(context, readFile(argv[2]), &module, &message));
  LLVMTargetMachineRef machine = createMachine();
  const char *collector = argc > 3 ? argv[3] : NULL;
  if (strcmp(argv[1], "check") == 0) {
    char *before = LLVMPrintModuleToString(module);
    bool isClean = tenure_check_module(module, machine, collector, print, stdout);
    EXPECT(strcmp(before, LLVMPrintModuleToString(module)) == 0);
    puts(isClean ? "clean" : "refused");
    return 0;
  }

  LLVMMemoryBufferRef library = argc > 4 ? readFile(argv[4]) : NULL;
  LLVMErrorRef error = library
                           ? tenure_compile_module_inlining(module, machine, collector, &library, 1)
                           : tenure_compile_module(module, machine, collector);
  if (!error)
    EXPECT(!LLVMTargetMachineEmitToFile(machine, module, "out.o", LLVMObjectFile, &message));
  LLVMDisposeModule(module);
  LLVMContextDispose(context);
  puts(error ? LLVMGetErrorMessage(error) : "compiled");
}
