// An offset below 8 is a tag if the collector has tags in its bits. The collector finds the start
// of the object all the same, until a second such offset carries into the address.
//
// Subtracting from the start of an object leads outside it, and never inside. So only an interior
// pointer gives another that way.

#include "clang_attr/plugin/flows/offsets.h"

#include "collector/word_size.h"

namespace tenure {
namespace {

using namespace clang;

constexpr uint64_t kAllBits = ~uint64_t{0};
constexpr uint64_t kLowMask = kWordSize - 1;
constexpr uint64_t kAddressMask = kWordAddressBits & ~kLowMask;
constexpr int kMaxDepth = 8;

const Expr *subtrahendOf(const Expr &operand) {
  const auto *difference = dyn_cast<BinaryOperator>(operand.IgnoreParenCasts());
  return difference && difference->getOpcode() == BO_Sub ? difference->getRHS() : nullptr;
}

}  // namespace

Facts FlowOffsets::source(SourceLocation location) {
  FlowGraph::Node made = graph_.local();
  graph_.add(kSourceNode, made, location);
  return {.interior = made};
}

uint64_t FlowOffsets::possibleBits(const Expr *number, int depth) const {
  if (!number) return 1;
  number = number->IgnoreParens();
  if (depth == kMaxDepth || !number->getType()->isIntegralOrEnumerationType()) return kAllBits;
  if (Expr::EvalResult known; number->EvaluateAsInt(known, types_.context()))
    return known.Val.getInt().extOrTrunc(64).getZExtValue();
  if (number->isKnownToHaveBooleanValue()) return 1;
  auto bitsOf = [&](const Expr *operand) { return possibleBits(operand, depth + 1); };
  // A narrow number may be negative.
  auto fit = [&](uint64_t bits) {
    uint64_t width = types_.context().getIntWidth(number->getType());
    return width < 64 && bits >> (width - 1) ? kAllBits : bits;
  };
  if (const auto *conversion = dyn_cast<CastExpr>(number))
    return fit(bitsOf(conversion->getSubExpr()));
  if (const auto *choice = dyn_cast<ConditionalOperator>(number))
    return bitsOf(choice->getTrueExpr()) | bitsOf(choice->getFalseExpr());
  const auto *operation = dyn_cast<BinaryOperator>(number);
  if (!operation) return kAllBits;
  const Expr *left = operation->getLHS(), *right = operation->getRHS();
  if (operation->getOpcode() == BO_And) return bitsOf(left) & bitsOf(right);
  if (operation->getOpcode() == BO_Or) return bitsOf(left) | bitsOf(right);
  Expr::EvalResult shift;
  if (operation->getOpcode() != BO_Shl || !right->EvaluateAsInt(shift, types_.context()))
    return kAllBits;
  return fit(bitsOf(left) << shift.Val.getInt().getLimitedValue(63));
}

Facts FlowOffsets::advance(const Facts &pointer, QualType type, const Expr *count, bool isBackward,
                           SourceLocation location) {
  if (!isManagedReference(type) || pointer.isHarmless) return pointer;
  QualType element = type->getPointeeType();
  uint64_t size = element->isVoidType()               ? 1
                  : element->isVariablyModifiedType() ? 0
                                                      : types_.sizeOf(element);
  uint64_t bits = possibleBits(count);
  bool mayBeNegative =
      bits >> 63 && !count->IgnoreParenImpCasts()->getType()->isUnsignedIntegerType();
  if (bits == 0 || (isBackward && !mayBeNegative)) return pointer;
  bits = llvm::has_single_bit(size) ? bits * size : kAllBits;
  Facts result = bits & kAddressMask ? source(location) : pointer;
  if (!(bits & kAddressMask) && bits & kLowMask) {
    result = {.interior = graph_.local(), .tagged = kSourceNode};
    graph_.add(pointer.interior, result.interior);
    graph_.add(pointer.tagged, result.interior);
    for (uint32_t bit = 0; bit < kLowBits; ++bit) {
      if (bits >> bit & 1) graph_.add(kLowBitNode + bit, result.interior, location);
    }
  }
  graph_.add(result.interior, slots_.embedded(element));
  return result;
}

Facts FlowOffsets::compute(BinaryOperatorKind kind, const Facts &left, const Facts &right,
                           const Expr *rightOperand) {
  Facts result = slots_.join(left, right);
  if (kind == BO_Add || kind == BO_Sub) {
    if (kind == BO_Sub && rightOperand &&
        rightOperand->IgnoreParenCasts()->getType()->isPointerType()) {
      return {};
    }
    uint64_t bits = possibleBits(rightOperand);
    if (kind == BO_Sub && !(bits >> 63)) return left;
    if (bits & kAddressMask) result.sum = kSourceNode;
    if (bits & (kAddressMask | 1)) result.interior = graph_.join(result.interior, result.address);
    if (bits & kLowMask) {
      result.interior = graph_.join(result.interior, result.tagged);
      result.tagged = result.address;
    }
  } else if (kind == BO_And) {
    uint64_t bits = possibleBits(rightOperand);
    if (!(bits & kWordAddressBits & ~uint64_t{UINT32_MAX})) return {};
    if (!(bits & kLowMask)) result.tagged = kNoNode;
  } else if (kind == BO_Shl || kind == BO_Shr) {
    result = {.interior = left.interior, .address = left.address};
  } else if (kind != BO_Or && kind != BO_Xor) {
    return {};
  }
  return result;
}

bool FlowOffsets::removesTag(const Expr &operand) const {
  const Expr *tag = subtrahendOf(operand);
  return tag && !(possibleBits(tag) & kAddressMask);
}

bool FlowOffsets::findsContainer(const Expr &operand, QualType record) {
  const Expr *subtrahend = subtrahendOf(operand);
  const auto *offset =
      subtrahend ? dyn_cast<OffsetOfExpr>(subtrahend->IgnoreParenCasts()) : nullptr;
  return offset && record->isRecordType() &&
         offset->getTypeSourceInfo()->getType()->getAsRecordDecl() == record->getAsRecordDecl();
}

}  // namespace tenure
