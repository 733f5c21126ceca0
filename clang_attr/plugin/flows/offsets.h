// What arithmetic does to the facts of a reference, or of an address that is held as a number.

#ifndef TENURE_CLANG_ATTR_PLUGIN_FLOWS_OFFSETS_H_
#define TENURE_CLANG_ATTR_PLUGIN_FLOWS_OFFSETS_H_

#include "clang/AST/Expr.h"
#include "clang_attr/plugin/flows/slots.h"

namespace tenure {

class FlowOffsets {
 public:
  FlowOffsets(FlowGraph &graph, FlowSlots &slots, ManagedTypes &types)
      : graph_(graph), slots_(slots), types_(types) {}

  // An interior pointer that is made at `location`.
  Facts source(clang::SourceLocation location);

  // A pointer of type `type`, moved by `count` elements. A null `count` stands for one.
  Facts advance(const Facts &pointer, clang::QualType type, const clang::Expr *count,
                bool isBackward, clang::SourceLocation location);

  // The result of an operator on numbers. It is not a compound assignment.
  Facts compute(clang::BinaryOperatorKind kind, const Facts &left, const Facts &right,
                const clang::Expr *rightOperand);

  // Whether `operand` subtracts what may be a tag, or the offset of a member of `record`.
  bool removesTag(const clang::Expr &operand) const;
  static bool findsContainer(const clang::Expr &operand, clang::QualType record);

 private:
  // The bits that may be set in an integer.
  uint64_t possibleBits(const clang::Expr *number, int depth = 0) const;

  FlowGraph &graph_;
  FlowSlots &slots_;
  ManagedTypes &types_;
};

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_FLOWS_OFFSETS_H_
