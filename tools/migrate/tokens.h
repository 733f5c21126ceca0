// The edits that need only a file's tokens, and so reach code that is not compiled too.

#ifndef TENURE_TOOLS_MIGRATE_TOKENS_H_
#define TENURE_TOOLS_MIGRATE_TOKENS_H_

#include "tools/migrate/program.h"

namespace tenure::migrate {

// Drops the calls that set Boehm's collector up, and renames what Tenure has too.
void editSimpleCalls(SourceFile &file);

// Replaces Boehm's header by Tenure's, and marks the file's functions. This comes last.
void editIncludes(FileState &file, bool needsMark);

struct Leftover {
  size_t offset;
  std::string advice;
};

// The uses in `text` of what `boehmsNames`, the text of its headers, declares.
std::vector<Leftover> findLeftovers(llvm::StringRef text, llvm::StringRef boehmsNames);

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_TOKENS_H_
