// Addresses that a program keeps in integers. Boehm's collector sees those, and a precise one does
// only if the integer's type says so.

#include "tools/migrate/flows.h"

namespace tenure::migrate {

using namespace clang;

namespace {

// What a tag or a small offset is added with.
bool keepsAddress(const BinaryOperator &binary, const ASTContext &context) {
  Expr::EvalResult mask;
  if (binary.getOpcode() == BO_And) {
    return !binary.getRHS()->EvaluateAsInt(mask, context) ||
           mask.Val.getInt().extend(128).popcount() >= 40;
  }
  return llvm::is_contained({BO_Add, BO_Or, BO_Sub}, binary.getOpcode());
}

bool maySetLowBit(const Expr &number, const ASTContext &context) {
  const auto *binary = dyn_cast<BinaryOperator>(number.IgnoreParenCasts());
  Expr::EvalResult tag;
  return binary && binary->getOpcode() == BO_Or &&
         (!binary->getRHS()->EvaluateAsInt(tag, context) || tag.Val.getInt()[0]);
}

}  // namespace

// The pointer from which the number is made, if its address is still there.
const Shape *Flows::addressIn(const Expr *number) {
  number = number->IgnoreParens();
  if (!number->getType()->isIntegerType() || context_.getTypeSize(number->getType()) < 64)
    return nullptr;
  if (const auto *cast = dyn_cast<CastExpr>(number)) {
    return cast->getCastKind() == CK_PointerToIntegral ? valueOf(cast->getSubExpr())
                                                       : addressIn(cast->getSubExpr());
  }
  if (const auto *choice = dyn_cast<ConditionalOperator>(number)) {
    const Shape *first = addressIn(choice->getTrueExpr());
    return first ? first : addressIn(choice->getFalseExpr());
  }
  const auto *binary = dyn_cast<BinaryOperator>(number);
  if (!binary || !keepsAddress(*binary, context_)) return nullptr;
  const Shape *left = addressIn(binary->getLHS()), *right = addressIn(binary->getRHS());
  return left && right ? nullptr : left ? left : right;
}

void Flows::keepNumber(const Expr &number, QualType holder) {
  const Shape *address = addressIn(&number);
  if (!address) return;
  graph_.imply(address->isReference, graph_.named("numbers"));
  if (Fact carries = shapes_.carriesAddresses(holder))
    return graph_.imply(address->isReference, carries);
  program_.afterSolving.emplace_back(
      [address, place = sources_.placeOf(number.getExprLoc()), &program = program_] {
        if (!program.graph.isReference(address) ||
            !program.graph.isTrue(program.graph.named("recovered")))
          return;
        program.leave(place,
                      "an address is kept as a number, which does not keep its object alive; if it "
                      "must, give it a type from `typedef TENURE_AMBIGUOUS Word;`");
      });
}

void Flows::recover(const Expr &number, const Shape *to) {
  const Shape *address = addressIn(&number);
  if (!address) {
    if (!to || number.isIntegerConstantExpr(context_)) return;
    graph_.assume(graph_.named("recovered"));
    return graph_.imply(graph_.named("numbers"), to->isReference);
  }
  graph_.link(address, to);
  if (!maySetLowBit(number, context_)) return;
  program_.afterSolving.emplace_back([address, place = sources_.placeOf(number.getExprLoc()),
                                      &program = program_] {
    if (!program.graph.isReference(address)) return;
    program.leave(place,
                  "a reference with bit 0 set counts as an integer, and its object is lost; tag "
                  "it in bit 1 or 2");
  });
}

}  // namespace tenure::migrate
