// Runs a program in a JIT.
//
//   run LEVEL [--inline-from LIBRARY] FILE...

#include "jit/jit.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

int main(int argc, char **argv) {
  using namespace llvm;
  ExitOnError check;
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  std::unique_ptr<orc::LLJIT> jit = check(orc::LLJITBuilder().create());
  tenure::JitOptions options = {static_cast<CodeGenOptLevel>(argv[1][0] - '0')};
  ArrayRef<char *> paths(argv + 2, argv + argc);
  std::unique_ptr<MemoryBuffer> library;
  if (StringRef(paths.front()) == "--inline-from") {
    library = check(errorOrToExpected(MemoryBuffer::getFile(paths[1])));
    options.libraries = {*library};
    paths = paths.drop_front(2);
  }
  check(tenure::enableManagedCode(*jit, options));
  library.reset();
  for (const char *path : paths) {
    auto context = std::make_unique<LLVMContext>();
    SMDiagnostic error;
    std::unique_ptr<Module> module = parseIRFile(path, error, *context);
    if (!module) check(createStringError(error.getMessage()));
    check(jit->addIRModule({std::move(module), std::move(context)}));
  }
  check(jit->initialize(jit->getMainJITDylib()));
  return check(jit->lookup("main")).toPtr<int(int, char **)>()(1, argv);
}
