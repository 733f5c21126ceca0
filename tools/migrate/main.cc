// `tenure migrate`, which the driver runs as: tenure-migrate diff|write DATABASE CLANG FLAG...
//
// It is a program of its own so that the driver need not load clang's libraries.

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/crash_guard.h"
#include "tools/migrate/diff.h"
#include "tools/migrate/report.h"
#include "tools/migrate/tokens.h"
#include "tools/migrate/unit.h"

namespace tenure::migrate {
namespace {

namespace fs = llvm::sys::fs;

void decide(Program &program) {
  for (const auto &step : program.beforeSolving) step();
  // What no unit defines is a library's, whoever declares it.
  for (const auto &[name, symbol] : program.symbols) {
    if (!symbol.isDefined) program.graph.forbid(symbol.shape);
  }
  program.graph.solve();
  for (const auto &step : program.afterSolving) step();
  for (FileState &file : llvm::make_second_range(program.files)) {
    editSimpleCalls(file.source);
    editIncludes(file, program.graph.isTrue(file.handlesReferences));
  }
}

// No file is replaced until all of the new ones are whole.
llvm::Error write(llvm::ArrayRef<const SourceFile *> files) {
  std::vector<fs::TempFile> copies;
  auto copy = [&](const SourceFile &file) -> llvm::Error {
    llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(file.path);
    if (!permissions) return llvm::errorCodeToError(permissions.getError());
    llvm::Expected<fs::TempFile> made = fs::TempFile::create(file.path + ".%%%%%%.tmp");
    if (!made) return made.takeError();
    llvm::raw_fd_ostream out(copies.emplace_back(std::move(*made)).FD, false);
    (out << file.result()).flush();
    std::error_code error = out.error();
    out.clear_error();
    return llvm::errorCodeToError(error ? error
                                        : fs::setPermissions(copies.back().FD, *permissions));
  };
  auto failure = [&](const SourceFile &file, llvm::Error error) {
    for (fs::TempFile &each : copies) llvm::consumeError(each.discard());
    return llvm::createStringError(displayName(file.path) +
                                   ": error: " + toString(std::move(error)));
  };
  for (const SourceFile *file : files) {
    if (llvm::Error error = copy(*file)) return failure(*file, std::move(error));
  }
  for (auto [file, written] : llvm::zip(files, copies)) {
    if (llvm::Error error = written.keep(file->path)) return failure(*file, std::move(error));
  }
  return llvm::Error::success();
}

llvm::Error migrate(bool writes, const std::string &database,
                    const std::vector<std::string> &clang) {
  llvm::Expected<std::vector<Command>> commands = readCommands(database);
  if (!commands) return commands.takeError();
  Program program = {.root = rootOf(database, *commands)};
  std::vector<std::string> lenient = clang;
  llvm::append_values(lenient, "-Wno-error=implicit-function-declaration",
                      "-Wno-error=incompatible-function-pointer-types");
  llvm::Error failures = llvm::Error::success();
  for (const Command &command : *commands) {
    if (parse(command, lenient, createReader(program))) continue;
    failures = joinErrors(
        std::move(failures),
        llvm::createStringError(
            displayName(command.file) +
            ": error: clang cannot compile this file as it is, so nothing has been changed"));
  }
  if (failures) return failures;
  decide(program);
  if (!program.allocates) {
    return llvm::createStringError(
        database +
        ": error: no file here calls Boehm's allocators; list every file of the program, with the "
        "flags that turn that collector on, and wrap an allocator that is used through a pointer");
  }

  std::vector<std::string> tasks = listTasks(program, *commands, clang);
  std::vector<const SourceFile *> edited;
  for (const FileState &file : llvm::make_second_range(program.files)) {
    if (file.source.isEdited()) edited.push_back(&file.source);
  }
  if (llvm::Error error = write(writes ? edited : std::vector<const SourceFile *>())) return error;
  for (const SourceFile *file : edited) {
    if (!writes) llvm::outs() << diffOf(*file, displayName(file->path));
  }
  llvm::outs().flush();
  for (const std::string &note : listNotes(program)) llvm::errs() << note << "\n";
  for (const std::string &task : tasks) llvm::errs() << task << "\n";
  llvm::errs() << "tenure: files " << (writes ? "changed: " : "to change: ") << edited.size()
               << "; places left to you: " << tasks.size() << "\n";
  return llvm::Error::success();
}

}  // namespace
}  // namespace tenure::migrate

int main(int argc, char **argv) {
  tenure::CrashGuard guard("tenure");
  if (argc < 4) {
    llvm::errs() << "Run `tenure migrate` instead.\n";
    return 2;
  }
  llvm::Error error = tenure::migrate::migrate(llvm::StringRef(argv[1]) == "write", argv[2],
                                               {argv + 3, argv + argc});
  if (!error) return 0;
  llvm::errs() << toString(std::move(error)) << "\n";
  return 1;
}
