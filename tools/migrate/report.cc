#include "tools/migrate/report.h"

#include <filesystem>

#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendActions.h"
#include "tools/migrate/tokens.h"

namespace tenure::migrate {
namespace {

using namespace clang;

// The first task of each line, by file and line.
using Tasks = std::map<std::pair<std::string, size_t>, std::string>;

struct Errors : DiagnosticConsumer {
  explicit Errors(Tasks &tasks) : tasks(tasks) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    if (level < DiagnosticsEngine::Error || diagnostic.getLocation().isInvalid()) return;
    SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    if (text.str().contains("address space of nested pointer")) {
      text += "; give a library a copy with raw pointers in it, and pin their objects";
    } else if (diagnostic.getID() < diag::DIAG_UPPER_LIMIT && text.str().contains("TENURE_REF")) {
      text += "; make the two types agree, or add a function that converts between them";
    }
    const SourceManager &sources = diagnostic.getSourceManager();
    FullSourceLoc place(sources.getFileLoc(diagnostic.getLocation()), sources);
    OptionalFileEntryRef file = place.getFileEntryRef();
    std::string path = file ? sources.getFileManager().getCanonicalName(*file).str() : "";
    tasks.try_emplace({path, place.getLineNumber()}, text.str());
  }

  Tasks &tasks;
};

std::vector<std::string> linesOf(const Tasks &tasks, StringRef level) {
  std::vector<std::string> lines;
  for (const auto &[place, text] : tasks) {
    lines.push_back(displayName(place.first) + ":" + std::to_string(place.second) + ": " +
                    level.str() + ": " + text);
  }
  return lines;
}

}  // namespace

std::string displayName(const std::string &path) {
  std::error_code ignored;
  return std::filesystem::proximate(path, ignored);
}

std::vector<std::string> listNotes(const Program &program) {
  std::map<const SourceFile *, std::string> results;
  Tasks notes;
  for (const auto &[file, offset, text] : program.notes) {
    auto [result, isNew] = results.try_emplace(file);
    if (isNew) result->second = file->result();
    StringRef before = StringRef(result->second).take_front(file->offsetInResult(offset));
    notes.try_emplace({file->path, before.count('\n') + 1}, text);
  }
  return linesOf(notes, "note");
}

std::vector<std::string> listTasks(Program &program, ArrayRef<Command> commands,
                                   const std::vector<std::string> &clang) {
  std::map<std::string, std::string> results;
  for (const auto &[path, file] : program.files) results[path] = file.source.result();
  Tasks tasks;
  auto add = [&](const std::string &path, size_t offset, const std::string &text) {
    tasks.try_emplace({path, StringRef(results[path]).take_front(offset).count('\n') + 1}, text);
  };
  for (const Program::Task &task : program.tasks)
    add(task.file->path, task.file->offsetInResult(task.offset), task.text);
  for (const auto &[path, text] : results) {
    for (const Leftover &each : findLeftovers(text, program.boehmsHeaders))
      add(path, each.offset, each.advice);
  }
  std::vector<std::string> checking = clang;
  llvm::append_values(checking, "-ferror-limit=0", "-fno-caret-diagnostics", "-Xclang",
                      "-disable-llvm-passes");
  Errors errors(tasks);
  for (const Command &command : commands)
    parse(command, checking, std::make_unique<SyntaxOnlyAction>(), &errors, results);
  return linesOf(tasks, "warning");
}

}  // namespace tenure::migrate
