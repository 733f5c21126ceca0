// Rewrites the constant expressions that this LLVM's parser has dropped, as ones that it reads.
//
// A stand-in is a function whose address is the expression's value. Its one call has the operands:
//
//   mul nuw (i64 A, i64 B)    becomes    ptrtoint (ptr @S to i64)
//
//   define void @S() "opcode"="17" { call void null(i64 A, i64 B, i64 poison) ret void }
//
// The last argument gives the result's type. Two more attributes give a comparison's "predicate",
// and the expression's "offset" in the file.

#ifndef TENURE_TRANSLATE_STAND_INS_H_
#define TENURE_TRANSLATE_STAND_INS_H_

#include <optional>
#include <string>
#include <vector>

#include "llvm/IR/LLVMContext.h"

namespace tenure {

inline constexpr llvm::StringLiteral kStandIn = "tenure.stand_in.";

// Text that is put together from a file, and knows where each of its parts came from.
class Patchwork {
 public:
  struct Piece {
    const char *origin = nullptr;
    size_t copied = 0;  // So many characters from there, or else:
    std::string written;

    llvm::StringRef text() const {
      return copied ? llvm::StringRef(origin, copied) : llvm::StringRef(written);
    }
  };

  explicit Patchwork(std::vector<Piece> pieces);

  const std::string &text() const { return text_; }

  // The position in the file that a position in the text stands for.
  const char *originOf(size_t offset) const;

 private:
  std::vector<Piece> pieces_;
  std::string text_;
};

// The file with a stand-in for each such expression, and then the stand-ins' definitions. There is
// no result if the file needs no change.
std::optional<Patchwork> withStandIns(llvm::StringRef file, llvm::LLVMContext &context);

}  // namespace tenure

#endif  // TENURE_TRANSLATE_STAND_INS_H_
