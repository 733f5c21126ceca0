#include "sprig/reader.h"

#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/Diagnostics.h"

namespace sprig {
namespace {

constexpr int kMaxDepth = 500;

std::nullopt_t fail(const Node &node, const llvm::Twine &message) {
  mlir::emitError(node.place, message);
  return std::nullopt;
}

}  // namespace

Reader::Reader(std::istream &in, mlir::StringAttr file) : in_(in), file_(file) {}

int Reader::take() {
  int letter = in_.get();
  line_ += letter == '\n';
  column_ = letter == '\n' ? 1 : column_ + 1;
  return letter;
}

bool Reader::isAtEnd() {
  for (int byteOrderMark : {0xEF, 0xBB, 0xBF}) {
    if (line_ == 1 && column_ == 1 && in_.peek() == byteOrderMark) in_.get();
  }
  for (bool isInComment = false; in_.peek() != EOF; take()) {
    isInComment = in_.peek() == ';' || (isInComment && in_.peek() != '\n');
    if (!isInComment && !std::isspace(in_.peek())) return false;
  }
  return true;
}

std::optional<Node> Reader::read() {
  std::optional<Node> node = readNode(0);
  while (!node && in_.peek() != EOF && in_.peek() != '\n') take();
  return node;
}

std::optional<Node> Reader::readNode(int depth) {
  Node node = {Node::kName, mlir::FileLineColLoc::get(file_, line_, column_)};
  if (depth == kMaxDepth) return fail(node, "this is nested too deeply");
  if (in_.peek() == ')') return fail(node, "this closes nothing");
  if (in_.peek() == '(') return readList(node, depth);
  return in_.peek() == '"' ? readString(node) : readWord(node);
}

std::optional<Node> Reader::readList(Node list, int depth) {
  list.kind = Node::kList;
  take();
  while (!isAtEnd() && in_.peek() != ')') {
    std::optional<Node> item = readNode(depth + 1);
    if (!item) return std::nullopt;
    list.items.push_back(std::move(*item));
  }
  if (take() == EOF) return fail(list, "this is never closed");
  return list;
}

std::optional<Node> Reader::readString(Node string) {
  string.kind = Node::kString;
  take();
  for (int letter = take(); letter != '"'; letter = take()) {
    if (letter == EOF) return fail(string, "this string never ends");
    if (letter == '\\') {
      letter = take();
      if (letter != 'n' && letter != '"' && letter != '\\') {
        return fail(string, R"(the only escapes are \n, \" and \\)");
      }
      if (letter == 'n') letter = '\n';
    }
    string.text += static_cast<char>(letter);
  }
  return string;
}

std::optional<Node> Reader::readWord(Node word) {
  while (in_.peek() != EOF && !std::isspace(in_.peek()) &&
         !llvm::is_contained({'(', ')', '"', ';'}, in_.peek())) {
    word.text += static_cast<char>(take());
  }
  if (word.text.find('\0') != std::string::npos) return fail(word, "this is not text");
  llvm::StringRef digits = word.text;
  digits.consume_front("-");
  if (digits.empty() || !llvm::all_of(digits, llvm::isDigit)) return word;
  word.kind = Node::kInteger;
  if (llvm::to_integer(word.text, word.integer, 10) && llvm::isInt<63>(word.integer)) return word;
  return fail(word, "an integer has at most 63 bits");
}

}  // namespace sprig
