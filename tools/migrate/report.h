// What a migration leaves to the user.

#ifndef TENURE_TOOLS_MIGRATE_REPORT_H_
#define TENURE_TOOLS_MIGRATE_REPORT_H_

#include "tools/migrate/commands.h"
#include "tools/migrate/program.h"

namespace tenure::migrate {

// A line for each task, each remaining use of Boehm's collector, and each error that Tenure's
// plugin finds in the edited program. The places are those after the edits. `clang` finds
// <tenure.h>.
std::vector<std::string> listTasks(Program &program, llvm::ArrayRef<Command> commands,
                                   const std::vector<std::string> &clang);

// A line for each place that is right, but could be faster.
std::vector<std::string> listNotes(const Program &program);

// From the working folder.
std::string displayName(const std::string &path);

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_REPORT_H_
