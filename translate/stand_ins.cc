#include "translate/stand_ins.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

namespace tenure {
namespace {

using namespace llvm;

// An expression whose closing parenthesis is still to come. Its parts are numbers of pieces.
struct Open {
  unsigned opcode;
  size_t start;
  const char *origin;
  StringRef predicate;
  int depth = 0;
  size_t operands = 0;
  size_t comma = 0;      // The first, or a cast's `to`.
  Type *type = nullptr;  // Of the last operand so far, if that is a primitive or a raw pointer.
  bool hasAddressSpace = false;
  bool isOnVectors = false;
};

class Rewriter {
 public:
  Rewriter(StringRef text, LLVMContext &context)
      : text_(text),
        copied_(text.begin()),
        context_(context),
        lexer_(text, sources_, error_, context) {
    sources_.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), {});
  }

  std::optional<Patchwork> run() {
    while (!is_contained({lltok::Eof, lltok::Error}, lexer_.Lex())) step();
    if (!open_.empty()) {
      // The parser would blame the opcode. This makes it ask for a value, where the fault is.
      result_.resize(open_.front().start);
      result_.push_back({lexer_.getKind() == lltok::Error ? token() : open_.back().origin, 0, ")"});
      return Patchwork(std::move(result_));
    }
    if (!hasChanged_) return std::nullopt;
    copyUpTo(text_.end());
    result_.push_back({text_.end(), 0, "\n"});
    append_range(result_, definitions_);
    return Patchwork(std::move(result_));
  }

 private:
  const char *token() const { return lexer_.getLoc().getPointer(); }

  // Gives the number of the next piece.
  size_t copyUpTo(const char *end) {
    if (end > copied_) result_.push_back({copied_, static_cast<size_t>(end - copied_)});
    copied_ = std::max(copied_, end);
    return result_.size();
  }

  void step() {
    lltok::Kind previous = std::exchange(previous_, lexer_.getKind());
    const char *previousToken = std::exchange(previousToken_, token());
    std::optional<Open> pending = std::exchange(pending_, std::nullopt);
    if (previous == lltok::kw_inrange && lexer_.getKind() != lltok::lparen) {
      // On an index, it is only a hint.
      copyUpTo(previousToken);
      copied_ = token();
      hasChanged_ = true;
    }
    if (isInOperands()) noteOperand(open_.back(), previous);
    switch (lexer_.getKind()) {
      case lltok::kw_and:
      case lltok::kw_ashr:
      case lltok::kw_icmp:
      case lltok::kw_lshr:
      case lltok::kw_mul:
      case lltok::kw_or:
      case lltok::kw_select:
      case lltok::kw_sext:
      case lltok::kw_shl:
      case lltok::kw_zext:
        pending_ = Open{lexer_.getUIntVal(), copyUpTo(token()), token()};
        break;
      case lltok::lparen:
        if (pending) {
          pending->operands = copyUpTo(token() + 1);
          pending->depth = depth_ + 1;
          open_.push_back(*pending);
        }
        [[fallthrough]];
      case lltok::lbrace:
      case lltok::lsquare:
      case lltok::less:
        ++depth_;
        break;
      case lltok::rparen:
        if (isInOperands()) close();
        [[fallthrough]];
      case lltok::rbrace:
      case lltok::rsquare:
      case lltok::greater:
        --depth_;
        break;
      case lltok::kw_exact:
      case lltok::kw_nsw:
      case lltok::kw_nuw:
        // The stand-in has no flags, and so less is poison.
        pending_ = pending;
        break;
      default:
        if (pending && previous == lltok::kw_icmp && lexer_.getKind() != lltok::Type) {
          pending->predicate = text_.substr(token() - text_.begin()).take_while(isAlpha);
          pending_ = pending;
        }
    }
  }

  bool isInOperands() const { return !open_.empty() && open_.back().depth == depth_; }

  void noteOperand(Open &open, lltok::Kind previous) {
    lltok::Kind kind = lexer_.getKind();
    if (kind == lltok::less && previous == lltok::lparen) {
      open.isOnVectors = true;
    } else if (kind == lltok::comma || kind == lltok::kw_to) {
      if (!open.comma) open.comma = copyUpTo(token());
      open.type = nullptr;
    } else if (kind == lltok::Type && (previous == lltok::comma || previous == lltok::kw_to)) {
      open.type = lexer_.getTyVal();
    } else if (kind == lltok::kw_addrspace) {
      open.type = nullptr;
      open.hasAddressSpace = true;
    } else if (kind == lltok::star && !std::exchange(open.hasAddressSpace, false)) {
      open.type = PointerType::getUnqual(context_);
    }
  }

  void close() {
    Open open = open_.pop_back_val();
    Type *type = open.opcode == Instruction::ICmp ? Type::getInt1Ty(context_) : open.type;
    if (!open.comma || open.isOnVectors) return;
    if (!type || !type->isIntOrPtrTy() || type->getScalarSizeInBits() > 64) return;
    size_t end = copyUpTo(token());
    if (Instruction::isCast(open.opcode)) end = open.comma;

    std::string name = ("@" + kStandIn + Twine(count_++)).str();
    // The parser stumbles on this only if the file is cut short.
    definitions_.push_back(
        {text_.end(), 0,
         formatv(R"(define void {0}() "opcode"="{1}" "predicate"="{2}" "offset"="{3}" {{ )"
                 "call void null(",
                 name, open.opcode, open.predicate, open.origin - text_.begin())});
    append_range(definitions_, ArrayRef(result_).take_front(end).drop_front(open.operands));
    definitions_.push_back({token(), 0, formatv(", {0} poison) ret void }\n", *type)});

    result_.resize(open.start);
    if (type->isIntegerTy()) name = formatv("ptrtoint (ptr {0} to {1})", name, *type);
    result_.push_back({open.origin, 0, name});
    ++copied_;
    hasChanged_ = true;
  }

  StringRef text_;
  const char *copied_;
  LLVMContext &context_;
  SourceMgr sources_;
  SMDiagnostic error_;
  LLLexer lexer_;
  lltok::Kind previous_ = lltok::Eof;
  const char *previousToken_ = nullptr;
  std::optional<Open> pending_;  // An opcode, which is an expression's if a parenthesis follows.
  SmallVector<Open> open_;
  int depth_ = 0;
  unsigned count_ = 0;
  bool hasChanged_ = false;
  std::vector<Patchwork::Piece> result_;
  std::vector<Patchwork::Piece> definitions_;
};

}  // namespace

Patchwork::Patchwork(std::vector<Piece> pieces) : pieces_(std::move(pieces)) {
  for (const Piece &piece : pieces_) text_ += piece.text();
}

const char *Patchwork::originOf(size_t offset) const {
  for (const Piece &piece : pieces_) {
    if (offset < piece.text().size()) return piece.origin + (piece.copied ? offset : 0);
    offset -= piece.text().size();
  }
  return pieces_.back().origin;
}

std::optional<Patchwork> withStandIns(StringRef file, LLVMContext &context) {
  return Rewriter(file, context).run();
}

}  // namespace tenure
