#include "tools/migrate/sources.h"

#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

namespace tenure::migrate {

using namespace clang;

namespace {

std::string realPathOf(FileID id, const SourceManager &sources) {
  OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
  return file ? sources.getFileManager().getCanonicalName(*file).str() : "";
}

}  // namespace

// A program may have a gc.h of its own, or a copy of Boehm's.
Sources::Sources(Program &program, Preprocessor &preprocessor)
    : program_(program),
      sources_(preprocessor.getSourceManager()),
      language_(preprocessor.getLangOpts()) {
  const MacroInfo *mark =
      preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("GC_NEW_ATOMIC"));
  if (!mark || !preprocessor.isMacroDefined("GC_VERSION_MAJOR")) return;
  boehmHeader_ = sources_.getFileID(mark->getDefinitionLoc());
  if (program.boehmsHeaders.empty()) program.boehmsHeaders = sources_.getBufferData(boehmHeader_);
  boehmFolder_ = llvm::sys::path::parent_path(realPathOf(boehmHeader_, sources_));
}

bool Sources::isBoehms(FileID id) const {
  if (boehmHeader_.isInvalid() || id == boehmHeader_) return id.isValid() && id == boehmHeader_;
  std::string path = realPathOf(id, sources_);
  StringRef name = llvm::sys::path::filename(path), folder = llvm::sys::path::parent_path(path);
  // Its installation has a second gc.h, which only includes the first.
  return folder == boehmFolder_ ? name.starts_with("gc_") && name.ends_with(".h")
                                : name == "gc.h" && (folder + "/gc").str() == boehmFolder_ &&
                                      !sources_.getBufferData(id).contains('(');
}

FileState *Sources::fileOf(FileID id) {
  auto [entry, isNew] = files_.try_emplace(id);
  if (!isNew || id.isInvalid()) return entry->second;
  std::string path = realPathOf(id, sources_);
  if (!StringRef(path).starts_with(program_.root) || isBoehms(id) ||
      sources_.isInSystemHeader(sources_.getLocForStartOfFile(id))) {
    return nullptr;
  }
  auto known = program_.files.find(path);
  if (known == program_.files.end()) {
    FileState state = {{path, sources_.getBufferData(id)}, program_.graph.newFact()};
    known = program_.files.emplace(path, std::move(state)).first;
  }
  return entry->second = &known->second;
}

Written Sources::spellingOf(SourceLocation first, SourceLocation last) {
  SourceLocation end = sources_.getSpellingLoc(last);
  auto [id, begin] = sources_.getDecomposedSpellingLoc(first);
  FileState *file = sources_.getFileID(end) == id ? fileOf(id) : nullptr;
  unsigned limit =
      sources_.getFileOffset(end) + Lexer::MeasureTokenLength(end, sources_, language_);
  if (!file || limit < begin) return {};
  return {{&file->source, begin, limit}, sources_.getFileID(first), first.isMacroID()};
}

Written Sources::tokenAt(SourceLocation location) {
  if (location.isInvalid()) return {};
  while (sources_.isMacroArgExpansion(location))
    location = sources_.getImmediateSpellingLoc(location);
  return spellingOf(location, location);
}

Written Sources::search(SourceLocation first, SourceLocation last,
                        llvm::function_ref<bool(const Written &)> isWanted) {
  if (first.isInvalid() || last.isInvalid()) return {};
  SourceLocation firstParameter, lastParameter, outerFirst, outerLast;
  bool isArgument = sources_.isMacroArgExpansion(first, &firstParameter);
  if (isArgument && sources_.isMacroArgExpansion(last, &lastParameter) &&
      firstParameter == lastParameter) {
    if (Written found = search(sources_.getImmediateSpellingLoc(first),
                               sources_.getImmediateSpellingLoc(last), isWanted)) {
      return found;
    }
  }
  unsigned length = Lexer::MeasureTokenLength(sources_.getSpellingLoc(last), sources_, language_);
  bool starts =
      first.isMacroID() && sources_.isAtStartOfImmediateMacroExpansion(first, &outerFirst);
  bool ends = last.isMacroID() && sources_.isAtEndOfImmediateMacroExpansion(
                                      last.getLocWithOffset(static_cast<int>(length)), &outerLast);
  FileID firstFrame = sources_.getFileID(first), lastFrame = sources_.getFileID(last);
  if (firstFrame != lastFrame) {
    // An expansion is made after the one that it lies in.
    bool isFirstInner = first.isMacroID() && (last.isFileID() || lastFrame < firstFrame);
    if (isFirstInner) return starts ? search(outerFirst, last, isWanted) : Written();
    return ends ? search(first, outerLast, isWanted) : Written();
  }
  if (Written found = starts && ends ? search(outerFirst, outerLast, isWanted) : Written())
    return found;
  Written own = isArgument ? Written() : spellingOf(first, last);
  return own && isWanted(own) ? own : Written();
}

Written Sources::find(SourceRange tokens) {
  return search(tokens.getBegin(), tokens.getEnd(), [](const Written &) { return true; });
}

Written Sources::find(SourceRange tokens, const Written &whole) {
  return search(tokens.getBegin(), tokens.getEnd(), [&](const Written &part) {
    return part.frame == whole.frame && whole.contains(part);
  });
}

}  // namespace tenure::migrate
