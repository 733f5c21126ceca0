#include "translate/newer_llvm.h"

#include "collector/errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace tenure {
namespace {

using namespace llvm;

// What shows that text is from some version of LLVM, or a later one.
struct Release {
  unsigned llvm;
  unsigned firstRust;    // The minor version of rustc that first used it.
  StringLiteral syntax;  // A regular expression.
};

constexpr Release kReleases[] = {
    {22, 95,
     "(^|[ (,])(nocreateundeforpoison|sanitize_alloc_token|ptrtoaddr|target_mem[01]:|"
     "#dbg_declare_value|sourceLanguageName:|sourceLanguageVersion:|dataSize:|"
     "@llvm\\.lifetime\\.(start|end)[.p0-9]*\\(ptr)([ (),]|$)"},
};

struct Evidence {
  unsigned llvm = 0;
  std::string reason;
};

// The number that follows `prefix` in `text`, or 0.
unsigned numberAfter(StringRef prefix, StringRef text) {
  StringRef rest = text.split(prefix).second;
  unsigned number = 0;
  return rest.consumeInteger(10, number) ? 0 : number;
}

// Compilers name themselves in `!llvm.ident`, and in a compile unit.
Evidence compilerIn(StringRef line) {
  if (!line.starts_with("!") || !(line.contains("= !{!\"") || line.contains("producer: "))) {
    return {};
  }
  // Apple numbers its releases otherwise.
  if (unsigned clang = numberAfter("clang version ", line); clang && !line.contains("Apple")) {
    return {clang, formatv("clang {0} wrote it", clang)};
  }
  unsigned rust = numberAfter("rustc version 1.", line);
  for (const Release &release : reverse(kReleases)) {
    if (rust >= release.firstRust) return {release.llvm, formatv("rustc 1.{0} wrote it", rust)};
  }
  return {};
}

// A line of IR, less its strings and its comment.
std::string codeOf(StringRef line) {
  std::string code;
  bool isQuoted = false;
  for (char letter : line) {
    if (letter == ';' && !isQuoted) break;
    isQuoted ^= letter == '"';
    if (!isQuoted) code += letter;
  }
  return code;
}

Evidence findEvidence(StringRef text) {
  for (StringRef line : split(text, '\n')) {
    if (Evidence found = compilerIn(line); found.llvm > LLVM_VERSION_MAJOR) return found;
  }
  for (const Release &release : kReleases) {
    if (release.llvm <= LLVM_VERSION_MAJOR) continue;
    Regex syntax(release.syntax);
    SmallVector<StringRef> match;
    for (StringRef line : split(text, '\n')) {
      std::string code = codeOf(line.rtrim());
      if (syntax.match(code, &match)) return {release.llvm, formatv("it has '{0}'", match[2])};
    }
  }
  return {};
}

std::string refusal(StringRef path, const Evidence &evidence) {
  std::string text = errorText(
      path, formatv("this IR is from a newer LLVM ({0}), and this Tenure reads LLVM 16 to {1}",
                    evidence.reason, LLVM_VERSION_MAJOR));
  text += formatv(
      "\n{0}: note: use a Tenure that is built with LLVM {1} or later, or a compiler "
      "that is built with LLVM {2}, such as clang {2}",
      path, evidence.llvm, LLVM_VERSION_MAJOR);
  for (const Release &release : kReleases) {
    if (release.llvm == LLVM_VERSION_MAJOR + 1) {
      text += formatv(" or rustc 1.{0}", release.firstRust - 1);
    }
  }
  return text;
}

}  // namespace

Error refuseNewerBitcode(MemoryBufferRef file) {
  // The reader reports any damage.
  std::string producer = expectedToStdOptional(getBitcodeProducerString(file)).value_or("");
  unsigned version = StringRef(producer).starts_with("LLVM") ? numberAfter("LLVM", producer) : 0;
  if (version <= LLVM_VERSION_MAJOR) return Error::success();
  return createStringError(
      refusal(file.getBufferIdentifier(), {version, formatv("LLVM {0} wrote it", version)}));
}

Error blameNewerText(MemoryBufferRef file, Error error) {
  Evidence evidence = findEvidence(file.getBuffer());
  if (evidence.llvm == 0) return error;
  return joinErrors(createStringError(refusal(file.getBufferIdentifier(), evidence)),
                    std::move(error));
}

}  // namespace tenure
