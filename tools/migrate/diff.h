#ifndef TENURE_TOOLS_MIGRATE_DIFF_H_
#define TENURE_TOOLS_MIGRATE_DIFF_H_

#include "tools/migrate/source_file.h"

namespace tenure::migrate {

// The file's edits as a unified diff, which `patch -p1` applies to `name`.
std::string diffOf(const SourceFile &file, llvm::StringRef name);

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_DIFF_H_
