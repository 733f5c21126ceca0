#include "tools/migrate/tokens.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"

namespace tenure::migrate {
namespace {

using namespace clang;

struct RawToken {
  StringRef text;
  unsigned offset;
  bool startsLine;
  bool isInDirective;

  unsigned end() const { return offset + text.size(); }
};

// `text` has a null character after it.
std::vector<RawToken> tokensOf(StringRef text) {
  LangOptions language;
  language.LineComment = true;
  Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  std::vector<RawToken> tokens;
  bool isInDirective = false;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    auto offset =
        static_cast<unsigned>(lexer.getBufferLocation() - text.begin()) - token.getLength();
    if (token.isAtStartOfLine()) isInDirective = token.is(tok::hash);
    tokens.push_back(
        {text.substr(offset, token.getLength()), offset, token.isAtStartOfLine(), isInDirective});
  }
  return tokens;
}

// After the line break that follows `offset`, and is in no comment that starts on that line.
unsigned nextLine(StringRef text, size_t offset) {
  for (;;) {
    size_t end = std::min(text.find('\n', offset), text.size() - 1);
    size_t comment = text.take_front(end).find("/*", offset);
    if (comment == StringRef::npos || text.slice(offset, comment).contains("//")) return end + 1;
    offset = std::min(text.find("*/", comment + 2), text.size() - 2) + 2;
  }
}

bool isSetUp(StringRef name) {
  return llvm::is_contained<StringRef>(
      {"GC_INIT", "GC_init", "GC_enable_incremental", "GC_allow_register_threads", "GC_expand_hp",
       "GC_set_all_interior_pointers", "GC_set_free_space_divisor", "GC_set_warn_proc",
       "GC_set_handle_fork", "GC_register_displacement", "GC_REGISTER_DISPLACEMENT",
       "GC_END_STUBBORN_CHANGE", "GC_start_incremental_collection"},
      name);
}

std::optional<StringRef> newNameOf(StringRef name) {
  return llvm::StringSwitch<std::optional<StringRef>>(name)
      .Case("GC_gcollect", "tenure_collect")
      .Case("GC_invoke_finalizers", "tenure_run_finalizers")
      .Case("GC_finalization_proc", "TenureFinalizer *")
      .Case("GC_reachable_here", "TENURE_KEEP_ALIVE")
      .Case("GC_word", "uintptr_t")
      .Case("GC_uintptr_t", "uintptr_t")
      .Case("GC_CALLBACK", "")
      .Default(std::nullopt);
}

struct Directive {
  Span line;
  StringRef name;
  int depth;  // Of conditionals, after it.
};

std::vector<Directive> directivesOf(SourceFile &file, const std::vector<RawToken> &tokens) {
  std::vector<Directive> directives;
  int depth = 0;
  for (size_t first = 0, last = 0; first < tokens.size(); first = ++last) {
    if (!tokens[first].isInDirective) continue;
    while (last + 1 < tokens.size() && !tokens[last + 1].startsLine) ++last;
    StringRef name = last > first ? tokens[first + 1].text : "";
    depth += name.starts_with("if") - (name == "endif");
    directives.push_back(
        {{&file, tokens[first].offset, nextLine(file.text, tokens[last].end())}, name, depth});
  }
  return directives;
}

// After the last #include before the code, so that the macros which choose libc's features come
// first. It must be in no conditional that some of the code is outside.
unsigned placeOfInclude(const std::vector<Directive> &directives,
                        const std::vector<RawToken> &tokens) {
  auto code =
      llvm::make_filter_range(tokens, [](const RawToken &each) { return !each.isInDirective; });
  if (tokens.empty()) return 0;
  unsigned first = code.empty() ? tokens.back().end() : code.begin()->offset, last = first;
  for (const RawToken &each : code) last = each.offset;
  int floor = INT_MAX;
  std::optional<unsigned> afterAny;
  for (const Directive &each : llvm::reverse(directives)) {
    if (each.line.begin > last) continue;
    floor = std::min(floor, each.depth);
    if (each.line.begin < first && each.depth == floor) {
      if (each.name == "include") return each.line.end;
      if (!afterAny) afterAny = each.line.end;
    }
    floor = std::min(floor, each.depth - each.name.starts_with("el"));
  }
  return afterAny.value_or(tokens.front().offset);
}

StringRef adviceFor(StringRef name) {
  std::string lower = name.lower();
  constexpr std::pair<StringRef, StringRef> kAdvice[] = {
      {"uncollectable", "use TENURE_NEW_BLOCK, and tenure_free_block"},
      {"roots", "globals are roots already; for other memory use TENURE_NEW_BLOCK"},
      {"finaliz",
       "use tenure_add_finalizer, and call tenure_run_finalizers or tenure_start_finalizer_thread"},
      {"link", "use tenure_new_weak"},
      {"hide_pointer", "use tenure_new_weak"},
      {"oom", "use tenure_on_out_of_memory"},
      {"thread", "remove it, since any thread may run managed code"},
      {"disable", "remove it, and pin what must not move"},
      {"enable", "remove it"},
      {"lock", "use a mutex of your own"},
      {"dirty", "use a plain assignment"},
      {"_get_", "use tenure_get_statistics"},
      {"alloc", "use TENURE_NEW or TENURE_NEW_WORDS, or remove it if it is no longer used"},
      {"free", "remove it"},
  };
  for (auto [part, advice] : kAdvice) {
    if (StringRef(lower).contains(part)) return advice;
  }
  return "remove it, or see docs/from-boehm.md for what takes its place";
}

}  // namespace

void editSimpleCalls(SourceFile &file) {
  std::vector<RawToken> tokens = tokensOf(file.text);
  for (size_t first = 0; first + 2 < tokens.size(); ++first) {
    const RawToken &name = tokens[first];
    StringRef before = first == 0 ? ";" : tokens[first - 1].text;
    if (llvm::is_contained({"define", "defined", "ifdef", "ifndef", "undef"}, before)) continue;
    if (std::optional<StringRef> renamed = newNameOf(name.text))
      file.replace({&file, name.offset, name.end()}, {renamed->str()});
    bool isPrototype = llvm::is_contained({"void", "int", "GC_CALL"}, before);
    if (tokens[first + 1].text != "(" || isPrototype || !isSetUp(name.text)) continue;
    size_t last = first + 1;
    for (int depth = 1; depth != 0 && ++last < tokens.size();)
      depth += (tokens[last].text == "(") - (tokens[last].text == ")");
    if (last >= tokens.size()) return;
    unsigned start = StringRef(file.text).take_front(name.offset).rtrim(" \t").size();
    bool isWholeLine = name.startsLine && file.text[start - 1] == '\n' &&
                       last + 2 < tokens.size() && tokens[last + 1].text == ";" &&
                       tokens[last + 2].startsLine && llvm::is_contained({";", "{", "}"}, before);
    isWholeLine ? file.replace({&file, start, nextLine(file.text, tokens[last + 1].end())}, {""})
                : file.replace({&file, name.offset, tokens[last].end()}, {"(void)0"});
  }
}

void editIncludes(FileState &state, bool needsMark) {
  SourceFile &file = state.source;
  bool needsHeader = needsMark || file.isEdited();
  std::vector<RawToken> tokens = tokensOf(file.text);
  std::vector<Directive> directives = directivesOf(file, tokens);
  if (!needsHeader && state.boehmIncludes.empty()) return;
  unsigned place = placeOfInclude(directives, tokens);
  int depth = 0;
  for (const Directive &each : directives) {
    if (each.line.end <= place) depth = each.depth;
  }
  std::string newline = file.newline().str(), include = "#include <tenure.h>" + newline;
  for (const Directive &each : directives) {
    if (!state.boehmIncludes.contains(each.line.begin)) continue;
    bool servesAll = each.line.end <= place && each.depth <= depth;
    file.replace(each.line, {servesAll ? std::exchange(include, "") : ""});
  }
  std::string text = include + (needsMark ? newline + "TENURE_GC_FILE;" + newline : "");
  if (text.empty()) return;
  if (place == file.text.size() && !StringRef(file.text).ends_with("\n")) text = newline + text;
  file.replace({&file, place, place}, {text});
}

std::vector<Leftover> findLeftovers(StringRef text, StringRef boehmsNames) {
  std::vector<Leftover> leftovers;
  std::vector<RawToken> tokens = tokensOf(text);
  for (auto [before, token] : llvm::zip(tokens, llvm::drop_begin(tokens))) {
    // The macros that configure Boehm's header do no harm.
    if (!token.text.starts_with("GC_") ||
        llvm::is_contained({"define", "defined", "ifdef", "ifndef", "undef"}, before.text) ||
        !boehmsNames.contains((token.text + "(").str())) {
      continue;
    }
    leftovers.push_back(
        {token.offset, ("'" + token.text + "' is Boehm's; " + adviceFor(token.text)).str()});
  }
  return leftovers;
}

}  // namespace tenure::migrate
