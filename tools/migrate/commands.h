// The compilation database, and running clang's front end on what it lists.

#ifndef TENURE_TOOLS_MIGRATE_COMMANDS_H_
#define TENURE_TOOLS_MIGRATE_COMMANDS_H_

#include "clang/Frontend/FrontendAction.h"
#include "llvm/Support/Error.h"

namespace tenure::migrate {

struct Command {
  std::string folder;
  std::string file;                // Its real path.
  std::vector<std::string> flags;  // Only those that change what the source means.
};

// One for each C file. Assembly is left out, and any other language is an error.
llvm::Expected<std::vector<Command>> readCommands(const std::string &database);

// The innermost folder that has the database and all that it lists, with a '/' at its end.
std::string rootOf(const std::string &database, llvm::ArrayRef<Command> commands);

// `clang` starts the command line. `replaced` has new contents by path. Returns whether there was
// no error.
bool parse(const Command &command, std::vector<std::string> clang,
           std::unique_ptr<clang::FrontendAction> action,
           clang::DiagnosticConsumer *diagnostics = nullptr,
           const std::map<std::string, std::string> &replaced = {});

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_COMMANDS_H_
