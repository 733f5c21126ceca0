// Checks an attribute where it is written, and records it as an annotation. clang itself then
// carries that to redeclarations, instantiations and precompiled headers.

#include <list>

#include "clang/Basic/AttrSubjectMatchRules.h"
#include "clang/Basic/ParsedAttrInfo.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"
#include "clang_attr/attribute.h"
#include "clang_attr/declarations.h"
#include "clang_attr/library/host.h"
#include "clang_attr/library/values.h"

namespace tenure::detail {
namespace {

using namespace clang;

// The most that ParsedAttrInfo can state. The count is checked here instead, with a better message.
constexpr unsigned kMaxArguments = 15;

std::optional<std::string> valueOf(const AttributeArgument &argument, const Expr *expression,
                                   const ASTContext &context) {
  if (!expression || expression->isValueDependent()) return std::nullopt;
  if (argument.kind == AttributeArgument::Kind::kInteger) {
    std::optional<llvm::APSInt> number = expression->getIntegerConstantExpr(context);
    return number ? std::optional(llvm::toString(*number, 10)) : std::nullopt;
  }
  const auto *text = dyn_cast<StringLiteral>(expression->IgnoreParenCasts());
  if (!text || text->getCharByteWidth() != 1) return std::nullopt;
  return text->getString().str();
}

// Gives nothing after an error.
std::optional<std::vector<std::string>> valuesOf(const FunctionAttribute &attribute,
                                                 const ParsedAttr &parsed, ASTContext &context) {
  if (parsed.getNumArgs() > attribute.arguments.size()) {
    report(context, parsed.getLoc(),
           "'%0' takes %plural{0:no arguments|1:at most one argument|:at most %1 arguments}1")
        << attribute.name << attribute.arguments.size();
    return std::nullopt;
  }
  std::vector<std::string> values;
  for (auto [index, argument] : llvm::enumerate(attribute.arguments)) {
    if (index >= parsed.getNumArgs()) {
      if (!argument.fallback) {
        report(context, parsed.getLoc(), "'%0' needs its argument '%1'")
            << attribute.name << argument.name;
        return std::nullopt;
      }
      values.push_back(*argument.fallback);
      continue;
    }
    const Expr *expression = parsed.isArgExpr(index) ? parsed.getArgAsExpr(index) : nullptr;
    std::optional<std::string> value = valueOf(argument, expression, context);
    if (!value || !allows(argument, *value)) {
      report(context, expression ? expression->getExprLoc() : parsed.getLoc(),
             "%0%select{|, and may not depend on a template's parameters}1")
          << requirementOf(attribute, argument) << (expression && expression->isValueDependent());
      return std::nullopt;
    }
    values.push_back(*value);
  }
  return values;
}

// clang gives an attribute to the first plugin that knows its spelling.
bool isAmbiguous(const ParsedAttr &parsed) {
  std::string name = parsed.getNormalizedFullName();
  return llvm::count_if(getAttributePluginInstances(), [&](const auto &info) {
           return info->hasSpelling(parsed.getSyntax(), name);
         }) > 1;
}

class AttributeInfo : public ParsedAttrInfo {
 public:
  explicit AttributeInfo(FunctionAttribute attribute);

  bool diagAppertainsToDecl(Sema &sema, const ParsedAttr &parsed, const Decl *decl) const override;
  bool diagAppertainsToStmt(Sema &sema, const ParsedAttr &parsed,
                            const Stmt *statement) const override;
  void getPragmaAttributeMatchRules(SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>> &rules,
                                    const LangOptions &language) const override;
  AttrHandling handleDeclAttribute(Sema &sema, Decl *decl, const ParsedAttr &parsed) const override;

 private:
  FunctionAttribute attribute_;
  std::string scopedName_;
  std::vector<Spelling> spellings_;
};

AttributeInfo::AttributeInfo(FunctionAttribute attribute)
    : attribute_(std::move(attribute)), scopedName_(attribute_.scope + "::" + attribute_.name) {
  OptArgs = kMaxArguments;
  IsSupportedByPragmaAttribute = 1;
  spellings_.push_back({ParsedAttr::AS_GNU, attribute_.name.c_str()});
  // clang skips the arguments of a scoped attribute unless it also knows the name alone.
  for (auto syntax : {ParsedAttr::AS_CXX11, ParsedAttr::AS_C23}) {
    spellings_.push_back({syntax, scopedName_.c_str()});
    spellings_.push_back({syntax, attribute_.name.c_str()});
  }
  Spellings = spellings_;
}

bool AttributeInfo::diagAppertainsToDecl(Sema &sema, const ParsedAttr &parsed,
                                         const Decl *decl) const {
  using enum FunctionAttribute::Subjects;
  bool isMember = isa<CXXMethodDecl>(decl);
  if (isa<FunctionDecl>(decl) &&
      attribute_.subjects != (isMember ? kFreeFunctions : kMemberFunctions)) {
    return true;
  }
  report(sema.Context, parsed.getLoc(),
         "'%0' applies only to %select{|non-member |member }1functions")
      << attribute_.name << static_cast<int>(attribute_.subjects);
  return false;
}

bool AttributeInfo::diagAppertainsToStmt(Sema &sema, const ParsedAttr &parsed,
                                         const Stmt * /*statement*/) const {
  report(sema.Context, parsed.getLoc(), "'%0' applies only to functions") << attribute_.name;
  return false;
}

void AttributeInfo::getPragmaAttributeMatchRules(
    SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>> &rules,
    const LangOptions & /*language*/) const {
  rules.emplace_back(attr::SubjectMatchRule_function, true);
}

AttributeInfo::AttrHandling AttributeInfo::handleDeclAttribute(Sema &sema, Decl *decl,
                                                               const ParsedAttr &parsed) const {
  if (isAmbiguous(parsed)) {
    report(sema.Context, parsed.getLoc(),
           "two plugins declare '%0'; load only one, or give each a scope of its own and write "
           "[[SCOPE::%0]]")
        << attribute_.name;
    return AttributeNotApplied;
  }
  std::optional<std::vector<std::string>> values = valuesOf(attribute_, parsed, sema.Context);
  if (!values) return AttributeNotApplied;
  annotate(*decl, lowerValues(attribute_, *values).encode(attribute_.isInheritedByLambdas),
           parsed.getLoc());
  if (attribute_.isAlwaysEmitted && !decl->hasAttr<UsedAttr>()) {
    decl->addAttr(UsedAttr::CreateImplicit(sema.Context, parsed.getRange()));
  }
  return AttributeApplied;
}

// clang's registry takes a type and no arguments. It makes one object for each entry, so this has
// as many entries as there are attributes, and each object takes the next.
struct NextAttributeInfo : AttributeInfo {
  NextAttributeInfo() : AttributeInfo(declaredAttributes()[made++ % declaredAttributes().size()]) {}

  static inline size_t made = 0;
};

}  // namespace

Registration::Registration(FunctionAttribute attribute) {
  declaredAttributes().push_back(std::move(attribute));
  static std::list<ParsedAttrInfoRegistry::Add<NextAttributeInfo>> entries;
  if (isInClang()) entries.emplace_back("tenure", "A function attribute");
}

}  // namespace tenure::detail
