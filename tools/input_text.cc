#include "tools/input_text.h"

#include "collector/errors.h"
#include "llvm/BinaryFormat/Magic.h"

namespace tenure {
namespace {

using llvm::StringRef;

// The parsers recurse.
constexpr int kMaxNesting = 1000;

// The line at which brackets nest past the limit, or 0.
size_t findDeepNesting(StringRef text, Language language) {
  bool isMlir = language == Language::kMlir;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    switch (text[i]) {
      case '"':
        // Only MLIR escapes a quote with a backslash.
        for (++i; i < text.size() && text[i] != '"'; ++i) i += isMlir && text[i] == '\\';
        break;
      case '/':
      case ';':
        if (text.substr(i).starts_with(isMlir ? "//" : ";")) {
          i = std::min(text.find('\n', i), text.size());
        }
        break;
      case '(':
      case '[':
      case '{':
      case '<':
        if (++depth > kMaxNesting) return text.take_front(i).count('\n') + 1;
        break;
      case ')':
      case ']':
      case '}':
      case '>':
        if (depth > 0 && !text.take_front(i + 1).ends_with("->")) --depth;
        break;
      default:
        break;
    }
  }
  return 0;
}

}  // namespace

llvm::Expected<StringRef> checkedInput(llvm::MemoryBufferRef input, Language language) {
  StringRef text = input.getBuffer();
  StringRef path = input.getBufferIdentifier();
  bool isBytecode = text.starts_with("ML\xEFR");
  bool isBitcode = llvm::identify_magic(text) == llvm::file_magic::bitcode;
  if (language == Language::kMlir ? isBitcode || path.ends_with(".ll")
                                  : isBytecode || path.ends_with(".mlir")) {
    return errorIn(
        path, (language == Language::kMlir
                   ? "this is LLVM IR, not MLIR; `tenure-translate --import-llvm` converts it"
                   : "this is MLIR, not LLVM IR; `tenure-translate --mlir-to-llvmir` converts it"));
  }
  if (isBytecode || isBitcode) return text;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return errorIn(path, "this file is UTF-16; save it as UTF-8");
  }
  if (size_t line = findDeepNesting(text, language)) {
    return errorIn(path + ":" + llvm::Twine(line),
                   "brackets nest more than " + llvm::Twine(kMaxNesting) + " deep");
  }
  text.consume_front("\xEF\xBB\xBF");
  return text;
}

}  // namespace tenure
