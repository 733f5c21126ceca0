#include "fuzz/support/clang_support.h"

#include "bazel/llvm/versions.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "fuzz/support/llvm_support.h"
#include "transforms/target/target.h"

namespace tenure::fuzz {

Compiled runClang(const std::string &source, bool isCxx, const std::vector<std::string> &flags) {
  using namespace clang;
  const char *file = isCxx ? "input.cc" : "input.c";
  Compiled result;
  CompilerInstance compiler;
  llvm::raw_string_ostream stream(result.messages);
  TextDiagnosticPrinter printer(stream, compiler.getDiagnosticOpts());
  compiler.setVerboseOutputStream(stream);
  createDiagnostics(compiler, printer);
  std::vector<const char *> arguments = {"-triple", fuzzedPlatform().triple.data(),
                                         isCxx ? "-std=c++23" : "-std=gnu23", file};
  for (const std::string &flag : flags) arguments.push_back(flag.c_str());
  CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                     compiler.getDiagnostics());
  compiler.getPreprocessorOpts().addRemappedFile(
      file, llvm::MemoryBuffer::getMemBuffer(source, file).release());
  LlvmContext context;
  EmitLLVMOnlyAction action(&context);
  if (compiler.ExecuteAction(action)) result.bitcode = bitcodeOf(*action.takeModule());
  return result;
}

}  // namespace tenure::fuzz
