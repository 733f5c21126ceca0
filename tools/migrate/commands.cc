#include "tools/migrate/commands.h"

#include <filesystem>

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tenure::migrate {
namespace {

using namespace clang;
namespace fs = std::filesystem;

fs::path realPath(const fs::path &path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

// The rest may be another compiler's, or write files.
std::vector<std::string> flagsOf(ArrayRef<std::string> line) {
  constexpr StringRef kWithValues[] = {"-I",       "-D",       "-U",      "-include",
                                       "-imacros", "-isystem", "-iquote", "-idirafter"};
  constexpr StringRef kOthers[] = {
      "-std=",           "-ansi",          "-pthread", "-funsigned-char", "-fsigned-char",
      "-fms-extensions", "-fgnu89-inline", "-march=",  "-mavx",           "-msse"};
  std::vector<std::string> flags;
  while (!line.empty()) {
    StringRef flag = line.consume_front();
    auto starts = [&](StringRef prefix) { return flag.starts_with(prefix); };
    if (llvm::none_of(kWithValues, starts) && llvm::none_of(kOthers, starts)) continue;
    flags.emplace_back(flag);
    if (llvm::is_contained(kWithValues, flag) && !line.empty())
      flags.push_back(line.consume_front());
  }
  return flags;
}

class WithReplacedFiles : public WrapperFrontendAction {
 public:
  WithReplacedFiles(std::unique_ptr<FrontendAction> action,
                    const std::map<std::string, std::string> &replaced)
      : WrapperFrontendAction(std::move(action)), replaced_(replaced) {}

  bool BeginInvocation(CompilerInstance &compiler) override {
    for (const auto &[path, text] : replaced_)
      compiler.getPreprocessorOpts().addRemappedFile(
          path, llvm::MemoryBuffer::getMemBuffer(text, path).release());
    return WrapperFrontendAction::BeginInvocation(compiler);
  }

 private:
  const std::map<std::string, std::string> &replaced_;
};

}  // namespace

llvm::Expected<std::vector<Command>> readCommands(const std::string &database) {
  auto failure = [&](const Twine &text) {
    return llvm::createStringError(database + ": error: " + text);
  };
  auto contents = llvm::MemoryBuffer::getFile(database);
  if (!contents) return failure(contents.getError().message());
  // clang's own reader takes any YAML, and says little of what is wrong.
  StringRef text = (*contents)->getBuffer();
  text.consume_front("\xef\xbb\xbf");
  if (auto json = llvm::json::parse(text); !json)
    return failure("this is no compilation database: " + llvm::toString(json.takeError()));
  std::string problem;
  std::unique_ptr<tooling::CompilationDatabase> parsed =
      tooling::JSONCompilationDatabase::loadFromBuffer(text, problem,
                                                       tooling::JSONCommandLineSyntax::Gnu);
  if (!parsed) return failure("this is no compilation database: " + problem);
  parsed = tooling::expandResponseFiles(std::move(parsed), llvm::vfs::getRealFileSystem());
  std::vector<Command> commands;
  for (const tooling::CompileCommand &each : parsed->getAllCompileCommands()) {
    fs::path folder = realPath(fs::path(database).parent_path() / each.Directory);
    fs::path file = realPath(folder / each.Filename);
    if (file.extension() == ".s" || file.extension() == ".S") continue;
    if (file.extension() != ".c")
      return failure("'" + each.Filename + "' is not C, and only C can be migrated; leave it out");
    commands.push_back({folder, file, flagsOf(each.CommandLine)});
  }
  if (commands.empty()) return failure("it lists no C file");
  return commands;
}

std::string rootOf(const std::string &database, ArrayRef<Command> commands) {
  std::string root = realPath(database).parent_path() / "";
  for (const Command &command : commands) {
    while (!StringRef(command.file).starts_with(root))
      root = fs::path(root).parent_path().parent_path() / "";
  }
  return root;
}

bool parse(const Command &command, std::vector<std::string> clang,
           std::unique_ptr<FrontendAction> action, DiagnosticConsumer *diagnostics,
           const std::map<std::string, std::string> &replaced) {
  // Older compilers accept these, and so a program may have them.
  llvm::append_values(clang, "-fsyntax-only", "-w", "-Wno-error=implicit-int",
                      "-Wno-error=int-conversion", "-Wno-error=return-mismatch");
  llvm::append_range(clang, command.flags);
  clang.push_back(command.file);
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files = llvm::vfs::createPhysicalFileSystem();
  if (files->setCurrentWorkingDirectory(command.folder)) return false;
  auto manager = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), files);
  tooling::ToolInvocation invocation(
      std::move(clang), std::make_unique<WithReplacedFiles>(std::move(action), replaced),
      manager.get());
  invocation.setDiagnosticConsumer(diagnostics);
  return invocation.run();
}

}  // namespace tenure::migrate
