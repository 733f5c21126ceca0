// Sprig's compiler and REPL. docs/tutorial.md, in Tenure, walks through it.

#include <unistd.h>

#include <fstream>
#include <iostream>

#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TargetSelect.h"
#include "sprig/session.h"
#include "transforms/compile.h"

namespace sprig {
namespace {

namespace cl = llvm::cl;

cl::OptionCategory category("Sprig");
cl::opt<std::string> input(cl::Positional, cl::desc("[FILE]"), cl::cat(category));
cl::opt<std::string> output("o", cl::desc("Compile FILE to this object"), cl::cat(category));
cl::opt<std::string> collector("collector", cl::desc("The object's collector"), cl::cat(category));
cl::opt<bool> emitsMlir("emit-mlir", cl::desc("Print FILE in the gc dialect"), cl::cat(category));

const char *findUsageProblem() {
  if (input.empty() && (emitsMlir || !output.empty())) return "no file was given";
  if (output.empty()) return collector.empty() ? nullptr : "--collector goes with -o";
  if (emitsMlir) return "--emit-mlir prints, and takes no -o";
  return llvm::sys::fs::equivalent(input, output) ? "the output is the input" : nullptr;
}

void printDiagnostic(mlir::Diagnostic &diagnostic) {
  if (auto at = llvm::dyn_cast<mlir::FileLineColLoc>(diagnostic.getLocation())) {
    llvm::errs() << at.getFilename().getValue() << ":" << at.getLine() << ":" << at.getColumn()
                 << ": ";
  }
  llvm::errs() << "error: " << diagnostic << "\n";
}

void writeObject(llvm::Module &module) {
  llvm::ExitOnError check;
  llvm::orc::JITTargetMachineBuilder description(module.getTargetTriple());
  auto target = check(description.setRelocationModel(llvm::Reloc::PIC_)
                          .setCodeModel(llvm::CodeModel::Small)
                          .createTargetMachine());
  check(tenure::compileModule(module, *target, collector));
  auto object = check(llvm::orc::SimpleCompiler(*target)(module));
  check(llvm::writeToOutput(output, [&](llvm::raw_ostream &out) {
    out << object->getBuffer();
    return llvm::Error::success();
  }));
}

bool compile(llvm::ArrayRef<Node> forms, mlir::Location start) {
  Module module(start);
  module.builder.defineLayouts();
  Names globals = namesDefinedBy(forms);
  for (const std::string &name : globals) module.builder.defineGlobal(name);
  if (!emitEntry(module.builder, "sprig_program", forms, globals).isValid) return false;
  if (emitsMlir) {
    llvm::outs() << *module.op << "\n";
    return true;
  }
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> translated = module.translate(context);
  if (!translated) return false;
  translated->setModuleIdentifier(input);
  writeObject(*translated);
  return true;
}

bool processFile(mlir::FileLineColLoc start) {
  std::ifstream file(input);
  if (!file || llvm::sys::fs::is_directory(input)) {
    llvm::errs() << input << ": error: cannot read this file\n";
    return false;
  }
  std::vector<Node> forms;
  for (Reader reader(file, start.getFilename()); !reader.isAtEnd();) {
    std::optional<Node> form = reader.read();
    if (!form) return false;
    forms.push_back(std::move(*form));
  }
  return emitsMlir || !output.empty() ? compile(forms, start) : Session(start).run(forms, false);
}

// Returns whether every entry succeeded.
bool converse(mlir::FileLineColLoc start) {
  Session session(start);
  Reader reader(std::cin, start.getFilename());
  for (bool succeeded = true;;) {
    if (isatty(STDIN_FILENO)) std::cout << "> " << std::flush;
    if (reader.isAtEnd()) return succeeded;
    std::optional<Node> form = reader.read();
    succeeded &= form && session.run(*form, true);
  }
}

}  // namespace
}  // namespace sprig

int main(int argc, char **argv) {
  using namespace sprig;
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Runs or compiles FILE. With none, it is a REPL.\n");
  if (const char *problem = findUsageProblem()) {
    llvm::errs() << "sprig: error: " << problem << "\n";
    return 2;
  }
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();

  mlir::DialectRegistry registry;
  tenure::gc::registerDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.loadAllAvailableDialects();
  context.getDiagEngine().registerHandler(printDiagnostic);
  auto start = mlir::FileLineColLoc::get(&context, input.empty() ? "<input>" : input.c_str(), 1, 1);
  return (input.empty() ? converse(start) : processFile(start)) ? 0 : 1;
}
