// Finds the places where a variant's tag may be written after its payload, with a safepoint
// between. The collector would then read the payload by the old tag.
//
// A tag that comes first does no harm, since the collector checks what a payload points to, unless
// the old payload is read after a safepoint. Nor does anything in a local variable, which is pinned
// whatever its tag.

#include <map>

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang_attr/plugin/checks.h"
#include "clang_attr/plugin/word_types.h"
#include "llvm/ADT/MapVector.h"

namespace tenure {
namespace {

using namespace clang;

// A use of the tag or the payload of one variant.
struct Access {
  Variant variant;
  std::string owner;  // As it is written.
  bool isTag;
};

bool isLocal(const Expr *owner) {
  while (const auto *member = dyn_cast<MemberExpr>(owner->IgnoreParens())) {
    if (member->isArrow()) return false;
    owner = member->getBase();
  }
  const auto *name = dyn_cast<DeclRefExpr>(owner->IgnoreParens());
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType();
}

std::string spell(const Expr &owner, const ASTContext &context) {
  std::string text;
  llvm::raw_string_ostream out(text);
  owner.printPretty(out, nullptr, context.getPrintingPolicy());
  return text;
}

std::optional<Access> accessOf(const Expr *place, const ASTContext &context) {
  for (;;) {
    place = place->IgnoreParens();
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(place)) {
      place = element->getBase()->IgnoreParenImpCasts();
      if (!place->getType()->isArrayType()) return std::nullopt;
      continue;
    }
    const auto *member = dyn_cast<MemberExpr>(place);
    const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
    if (!field) return std::nullopt;
    for (const Variant &variant : variantsOf(*field->getParent())) {
      if (field != variant.tag && field != variant.payload) continue;
      if (!member->isArrow() && isLocal(member->getBase())) return std::nullopt;
      return Access{variant, spell(*member->getBase(), context), field == variant.tag};
    }
    if (member->isArrow()) return std::nullopt;
    place = member->getBase();
  }
}

bool hasCase(const Variant &variant, const Expr *tag, const ASTContext &context) {
  Expr::EvalResult result;
  if (!tag || tag->isValueDependent() || !tag->EvaluateAsInt(result, context)) return true;
  uint64_t value = result.Val.getInt().extOrTrunc(64).getZExtValue();
  return llvm::any_of(variant.payload->getType()->getAsRecordDecl()->fields(),
                      [&](const FieldDecl *member) {
                        std::optional<Condition> condition = conditionOf(*member);
                        return condition && llvm::is_contained(condition->values, value);
                      });
}

class Finder : public DynamicRecursiveASTVisitor {
 public:
  explicit Finder(const ASTContext &context) : context_(context) { ShouldVisitImplicitCode = true; }

  // What is assigned runs first.
  bool TraverseBinaryOperator(BinaryOperator *operation) override {
    if (!operation->isAssignmentOp())
      return DynamicRecursiveASTVisitor::TraverseBinaryOperator(operation);
    TraverseStmt(operation->getRHS());
    TraverseStmt(operation->getLHS());
    write(*operation->getLHS(), operation->getRHS());
    return true;
  }

  bool VisitCompoundAssignOperator(CompoundAssignOperator *update) override {
    write(*update->getLHS(), nullptr);
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *operation) override {
    if (operation->isIncrementDecrementOp() || operation->getOpcode() == UO_AddrOf) {
      std::optional<Access> access = accessOf(operation->getSubExpr(), context_);
      if (access && access->isTag) torn_ = operation->getExprLoc();
    }
    return true;
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *cast) override {
    std::optional<Access> access = cast->getCastKind() == CK_LValueToRValue
                                       ? accessOf(cast->getSubExpr(), context_)
                                       : std::nullopt;
    if (!access || access->isTag) return true;
    std::optional<size_t> tagTime = owners_[{access->variant.payload, access->owner}].tagTime;
    if (tagTime && tagTime != time_) torn_ = cast->getExprLoc();
    return true;
  }

  bool VisitCallExpr(CallExpr * /*call*/) override { return passSafepoint(); }
  bool VisitCXXConstructExpr(CXXConstructExpr * /*call*/) override { return passSafepoint(); }
  bool VisitStmt(Stmt *statement) override {
    if (isa<BreakStmt, ContinueStmt, GotoStmt, IndirectGotoStmt, SwitchCase>(statement)) leave();
    return !isa<DoStmt, ForStmt, LabelStmt, SwitchCase, WhileStmt, CXXForRangeStmt>(statement) ||
           passSafepoint();
  }

  bool TraverseReturnStmt(ReturnStmt *exit) override {
    TraverseStmt(exit->getRetValue());
    leave();
    return true;
  }

  bool TraverseIfStmt(IfStmt *choice) override {
    TraverseStmt(choice->getInit());
    TraverseStmt(choice->getConditionVariableDeclStmt());
    TraverseStmt(choice->getCond());
    for (Stmt *branch : {choice->getThen(), choice->getElse()}) {
      enterBranch();
      TraverseStmt(branch);
      leaveBranch();
    }
    return true;
  }

  bool dataTraverseStmtPre(Stmt *statement) override {
    if (hasBranches(*statement)) enterBranch();
    return true;
  }

  bool dataTraverseStmtPost(Stmt *statement) override {
    if (hasBranches(*statement)) leaveBranch();
    return true;
  }

  SourceLocation finish() {
    leave();
    return torn_;
  }

 private:
  struct Owner {
    std::optional<size_t> payloadTime;  // When its payload was last written.
    std::optional<size_t> tagTime;      // When its tag was written since, apart from a payload.
    SourceLocation unsettled;           // A write of its tag that a payload must still follow,
    size_t depth = 0;                   // and the number of branches around that.
  };

  static bool hasBranches(const Stmt &statement) {
    return isa<ConditionalOperator, CXXForRangeStmt, DoStmt, ForStmt, SwitchStmt, WhileStmt>(
        statement);
  }

  bool passSafepoint() {
    ++time_;
    return true;
  }

  void enterBranch() { ++depth_; }

  void leaveBranch() {
    for (Owner &owner : llvm::make_second_range(owners_)) {
      if (owner.unsettled.isValid() && owner.depth == depth_) torn_ = owner.unsettled;
      // The next branch has not seen it.
      if (owner.payloadTime == time_ && owner.depth == depth_) owner.payloadTime = SIZE_MAX;
    }
    --depth_;
  }

  // A jump. If the function has written an earlier payload, every path must write another.
  void leave() {
    for (const Owner &owner : llvm::make_second_range(owners_)) {
      if (owner.unsettled.isValid() && (owner.depth == depth_ || owner.payloadTime))
        torn_ = owner.unsettled;
    }
  }

  void writePayload(Owner &owner) {
    if (owner.unsettled.isValid() && owner.payloadTime && owner.depth != depth_)
      torn_ = owner.unsettled;
    owner = {.payloadTime = time_, .depth = depth_};
  }

  void write(const Expr &place, const Expr *value) {
    if (const RecordDecl *whole = place.getType()->getAsRecordDecl()) {
      const auto *pointee = dyn_cast<UnaryOperator>(place.IgnoreParens());
      const Expr &owner =
          pointee && pointee->getOpcode() == UO_Deref ? *pointee->getSubExpr() : place;
      for (const Variant &variant : variantsOf(*whole))
        owners_[{variant.payload, spell(owner, context_)}] = {.payloadTime = time_,
                                                              .depth = depth_};
    }
    std::optional<Access> access = accessOf(&place, context_);
    if (!access) return;
    Owner &owner = owners_[{access->variant.payload, access->owner}];
    if (!access->isTag) return writePayload(owner);
    if (owner.payloadTime == time_) return;
    owner.tagTime = time_;
    if (owner.payloadTime || hasCase(access->variant, value, context_)) {
      owner.unsettled = place.getExprLoc();
      owner.depth = depth_;
    }
  }

  using Key = std::pair<const FieldDecl *, std::string>;

  const ASTContext &context_;
  llvm::MapVector<Key, Owner, std::map<Key, unsigned>> owners_;
  size_t time_ = 0;
  size_t depth_ = 0;
  SourceLocation torn_;
};

}  // namespace

SourceLocation findTornVariant(FunctionDecl &function) {
  Finder finder(function.getASTContext());
  finder.TraverseStmt(function.getBody());
  return finder.finish();
}

}  // namespace tenure
