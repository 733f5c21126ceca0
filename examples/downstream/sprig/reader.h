// Reads Sprig's text into trees.

#ifndef SPRIG_READER_H_
#define SPRIG_READER_H_

#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Location.h"

namespace sprig {

struct Node {
  enum Kind { kInteger, kString, kName, kList };

  Kind kind;
  mlir::FileLineColLoc place;
  int64_t integer = 0;
  std::string text;  // Of a string or a name.
  std::vector<Node> items;

  bool isForm(llvm::StringRef keyword) const {
    return !items.empty() && items[0].kind == kName && items[0].text == keyword;
  }
};

class Reader {
 public:
  Reader(std::istream &in, mlir::StringAttr file);

  bool isAtEnd();

  // After an error it gives nothing, but has read to the end of the form all the same.
  std::optional<Node> read();

 private:
  int take();
  void fail(const Node &node, const llvm::Twine &message);
  void readString(Node &string);
  void readWord(Node &word);

  std::istream &in_;
  mlir::StringAttr file_;
  unsigned line_ = 1;
  unsigned column_ = 1;
  bool hasFailed_ = false;
};

}  // namespace sprig

#endif  // SPRIG_READER_H_
