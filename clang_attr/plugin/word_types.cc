#include "clang_attr/plugin/word_types.h"

#include "clang/AST/Expr.h"
#include "transforms/c/annotations.h"

namespace tenure {
namespace {

using namespace clang;

llvm::SmallVector<uint64_t> argumentsOf(const AnnotateAttr &annotation, const ASTContext &context) {
  llvm::SmallVector<uint64_t> values;
  for (const Expr *argument : annotation.args()) {
    Expr::EvalResult result;
    if (!argument->isValueDependent() && argument->EvaluateAsInt(result, context))
      values.push_back(result.Val.getInt().extOrTrunc(64).getZExtValue());
  }
  return values;
}

}  // namespace

std::optional<WordType> wordTypeOf(QualType type) {
  const auto *enumeration = dyn_cast_or_null<EnumDecl>(type->getAsTagDecl());
  if (!enumeration) return std::nullopt;
  for (const auto *annotation : enumeration->specific_attrs<AnnotateAttr>()) {
    if (annotation->getAnnotation() == kAmbiguousAnnotation) return WordType{};
    llvm::SmallVector<uint64_t> values = argumentsOf(*annotation, enumeration->getASTContext());
    if (annotation->getAnnotation() == kBoxedAnnotation && values.size() == 2)
      return WordType{true, values[0], values[1]};
  }
  return std::nullopt;
}

std::optional<Condition> conditionOf(const FieldDecl &member) {
  for (const auto *annotation : member.specific_attrs<AnnotateAttr>()) {
    StringRef tag = annotation->getAnnotation();
    if (tag.consume_front(kWhenAnnotation))
      return Condition{tag, argumentsOf(*annotation, member.getASTContext()),
                       annotation->getLocation()};
  }
  return std::nullopt;
}

llvm::SmallVector<Variant, 1> variantsOf(const RecordDecl &record) {
  llvm::SmallVector<Variant, 1> variants;
  if (record.isUnion()) return variants;
  for (const FieldDecl *payload : record.fields()) {
    const RecordDecl *members = payload->getType()->getAsRecordDecl();
    if (!members || !members->isUnion()) continue;
    for (const FieldDecl *member : members->fields()) {
      std::optional<Condition> condition = conditionOf(*member);
      if (!condition) continue;
      auto tag = llvm::find_if(record.fields(), [&](const FieldDecl *field) {
        return field->getName() == condition->tag && !field->isBitField() &&
               field->getType()->isIntegralOrEnumerationType();
      });
      variants.push_back({payload, tag == record.field_end() ? nullptr : *tag});
      break;
    }
  }
  return variants;
}

}  // namespace tenure
