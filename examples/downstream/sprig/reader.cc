#include "sprig/reader.h"

#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/Diagnostics.h"

namespace sprig {

constexpr size_t kMaxDepth = 500;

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

void Reader::fail(const Node &node, const llvm::Twine &message) {
  if (!std::exchange(hasFailed_, true)) mlir::emitError(node.place, message);
}

std::optional<Node> Reader::read() {
  hasFailed_ = false;
  for (std::vector<Node> open;;) {
    bool isCutShort = isAtEnd();
    Node node = {Node::kName, mlir::FileLineColLoc::get(file_, line_, column_)};
    if (isCutShort) {
      fail(open.empty() ? node : open.back(), "this is never closed");
      return std::nullopt;
    }
    if (in_.peek() == '(') {
      take();
      node.kind = Node::kList;
      if (open.size() == kMaxDepth) fail(node, "this is nested too deeply");
      open.push_back(std::move(node));
      continue;
    }
    if (in_.peek() != ')') {
      in_.peek() == '"' ? readString(node) : readWord(node);
    } else if (take(); open.empty()) {
      fail(node, "this closes nothing");
    } else {
      node = std::move(open.back());
      open.pop_back();
    }
    if (open.empty()) return hasFailed_ ? std::nullopt : std::optional(std::move(node));
    if (!hasFailed_) open.back().items.push_back(std::move(node));
  }
}

void Reader::readString(Node &string) {
  string.kind = Node::kString;
  take();
  for (int letter = take(); letter != '"'; letter = take()) {
    if (letter == EOF) return fail(string, "this string never ends");
    if (letter == '\\') {
      letter = take();
      if (letter != 'n' && letter != '"' && letter != '\\') {
        fail(string, R"(the only escapes are \n, \" and \\)");
      }
      if (letter == 'n') letter = '\n';
    }
    string.text += static_cast<char>(letter);
  }
}

void Reader::readWord(Node &word) {
  while (in_.peek() != EOF && !std::isspace(in_.peek()) &&
         !llvm::is_contained({'(', ')', '"', ';'}, in_.peek())) {
    word.text += static_cast<char>(take());
  }
  if (word.text.find('\0') != std::string::npos) fail(word, "this is not text");
  if (word.text[0] == '\'') fail(word, "Sprig has no quotation; use (list ...)");
  llvm::StringRef digits = word.text;
  digits.consume_front("-");
  if (digits.empty() || !llvm::all_of(digits, llvm::isDigit)) return;
  word.kind = Node::kInteger;
  if (!llvm::to_integer(word.text, word.integer, 10) || !llvm::isInt<63>(word.integer)) {
    fail(word, "an integer has at most 63 bits");
  }
}

}  // namespace sprig
