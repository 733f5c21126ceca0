#include "tools/migrate/diff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace tenure::migrate {
namespace {

using llvm::StringRef;

constexpr size_t kContext = 3;

// Each has its line break, if the text does.
std::vector<StringRef> linesOf(StringRef text) {
  std::vector<StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

// The old lines from `first` to before `last` become `text`.
struct Block {
  size_t first, last;
  std::string text;
};

std::vector<Block> blocksOf(const SourceFile &file, const std::vector<StringRef> &lines) {
  auto startOf = [&](size_t line) -> size_t {
    return line < lines.size() ? lines[line].data() - file.text.data() : file.text.size();
  };
  std::vector<Block> blocks;
  size_t line = 0, position = 0;
  auto finish = [&] {
    if (!blocks.empty())
      blocks.back().text.append(file.text, position, startOf(blocks.back().last) - position);
  };
  for (const SourceFile::Change &change : file.changes()) {
    while (line + 1 < lines.size() && startOf(line + 1) <= change.begin) ++line;
    if (blocks.empty() || line > blocks.back().last) {
      finish();
      blocks.push_back({line, line, ""});
      position = startOf(line);
    }
    Block &block = blocks.back();
    block.text.append(file.text, position, change.begin - position).append(change.text);
    position = change.end;
    while (startOf(block.last) < position) ++block.last;
    bool endsLine = block.text.empty() || block.text.back() == '\n';
    if (startOf(block.last) == position && !endsLine && block.last < lines.size()) ++block.last;
  }
  finish();
  return blocks;
}

void addLine(std::string &out, char sign, StringRef line) {
  out += sign + line.str() + (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

}  // namespace

std::string diffOf(const SourceFile &file, StringRef name) {
  std::vector<StringRef> lines = linesOf(file.text);
  std::vector<Block> blocks = blocksOf(file, lines);
  // A tab ends a name that has spaces.
  StringRef end = name.contains(' ') ? "\t\n" : "\n";
  std::string out = ("--- a/" + name + end + "+++ b/" + name + end).str();
  size_t shift = 0;
  for (auto block = blocks.begin(); block != blocks.end();) {
    size_t first = block->first - std::min(block->first, kContext), line = first, newCount = 0;
    std::string hunk;
    auto addContext = [&](size_t last) {
      for (; line < last; ++line, ++newCount) addLine(hunk, ' ', lines[line]);
    };
    do {
      addContext(block->first);
      for (; line < block->last; ++line) addLine(hunk, '-', lines[line]);
      for (StringRef added : linesOf(block->text)) addLine(hunk, '+', added), ++newCount;
      ++block;
    } while (block != blocks.end() && block->first <= line + 2 * kContext);
    addContext(std::min(line + kContext, lines.size()));
    out += ("@@ -" + llvm::Twine(first + 1) + "," + llvm::Twine(line - first) + " +" +
            llvm::Twine(first + shift + 1) + "," + llvm::Twine(newCount) + " @@\n" + hunk)
               .str();
    shift += newCount - (line - first);
  }
  return out;
}

}  // namespace tenure::migrate
