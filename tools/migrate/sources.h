// From clang's locations in one translation unit to text that may be edited.

#ifndef TENURE_TOOLS_MIGRATE_SOURCES_H_
#define TENURE_TOOLS_MIGRATE_SOURCES_H_

#include "clang/Lex/Preprocessor.h"
#include "tools/migrate/program.h"

namespace tenure::migrate {

// A span in a file, or in the body of a macro as one use has expanded it.
struct Written : Span {
  clang::FileID frame;
  bool isInMacro = false;
};

class Sources {
 public:
  Sources(Program &program, clang::Preprocessor &preprocessor);

  // Null if the file is a library's.
  FileState *fileOf(clang::FileID id);
  FileState *fileOf(clang::SourceLocation location) {
    return fileOf(sources_.getFileID(sources_.getExpansionLoc(location)));
  }
  bool isBoehms(clang::FileID id) const;
  bool isBoehms(clang::SourceLocation spelt) const {
    return isBoehms(sources_.getFileID(sources_.getSpellingLoc(spelt)));
  }

  // Where one token is spelt.
  Written tokenAt(clang::SourceLocation location);

  // The outermost text that expands to just these tokens.
  Written find(clang::SourceRange tokens);
  // The same, inside `whole`.
  Written find(clang::SourceRange tokens, const Written &whole);

  // Where to point the user.
  Span placeOf(clang::SourceLocation location) { return tokenAt(sources_.getFileLoc(location)); }

 private:
  Written spellingOf(clang::SourceLocation first, clang::SourceLocation last);
  Written search(clang::SourceLocation first, clang::SourceLocation last,
                 llvm::function_ref<bool(const Written &)> isWanted);

  Program &program_;
  clang::SourceManager &sources_;
  const clang::LangOptions &language_;
  std::string boehmFolder_;
  clang::FileID boehmHeader_;
  llvm::DenseMap<clang::FileID, FileState *> files_;
};

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_SOURCES_H_
