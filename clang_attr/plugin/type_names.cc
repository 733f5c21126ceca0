#include "clang_attr/plugin/type_names.h"

#include "clang/AST/ASTDiagnostic.h"
#include "clang_attr/plugin/managed_types.h"
#include "llvm/ADT/StringExtras.h"

namespace tenure {
namespace {

using namespace clang;

std::string joined(StringRef first, StringRef second) {
  return (first + (first.empty() || second.empty() ? "" : " ") + second).str();
}

// clang prints a template's arguments canonically, as in `vector<SPACE long *>`.
std::string respellArguments(std::string text) {
  constexpr StringRef kSpace = "__attribute__((address_space(1))) ";
  for (size_t start; (start = text.rfind(kSpace)) != std::string::npos;) {
    size_t first = start + kSpace.size(), end = first;
    for (int depth = 0; end < text.size() && (depth != 0 || !StringRef("*&,>").contains(text[end]));
         ++end)
      depth += StringRef("<(").contains(text[end]) - StringRef(">)").contains(text[end]);
    if (text[end] != '*' || text[start - (start != 0)] == '*') {
      text.replace(start, kSpace.size(), "TENURE_STATIC ");
    } else {
      std::string pointee = StringRef(text).slice(first, end).rtrim().str();
      text.replace(start, end + 1 - start, "TENURE_REF(" + pointee + ")");
    }
  }
  return text;
}

// `declarator` is what stands in the place of a name. If `keepsNames`, a typedef stays.
std::string spell(QualType type, const std::string &declarator, bool keepsNames,
                  const ASTContext &context) {
  auto inner = [&](QualType part, const std::string &rest) {
    return spell(part, rest, keepsNames, context);
  };
  auto [bare, qualifiers] = (keepsNames ? type : type.getCanonicalType()).split();
  qualifiers.removeAddressSpace();
  if (isa<TypeOfType, TypeOfExprType, ParenType, AttributedType, MacroQualifiedType, AdjustedType>(
          bare)) {
    return inner(
        context.getQualifiedType(bare->getLocallyUnqualifiedSingleStepDesugaredType(), qualifiers),
        declarator);
  }
  if (const auto *pointer = dyn_cast<PointerType>(bare)) {
    QualType pointee = pointer->getPointeeType();
    if (isInManagedMemory(pointee)) {
      return joined(qualifiers.getAsString(),
                    joined("TENURE_REF(" + inner(pointee, "") + ")", declarator));
    }
    std::string star = "*" + joined(qualifiers.getAsString(), declarator);
    bool needsParentheses = isa<FunctionType, ArrayType>(pointee.IgnoreParens());
    return inner(pointee, needsParentheses ? "(" + star + ")" : star);
  }
  if (isa<ConstantArrayType, IncompleteArrayType>(bare)) {
    const auto *array = dyn_cast<ConstantArrayType>(bare);
    return inner(context.getQualifiedType(cast<ArrayType>(bare)->getElementType(), qualifiers),
                 declarator + "[" + (array ? std::to_string(array->getZExtSize()) : "") + "]");
  }
  if (const auto *function = dyn_cast<FunctionProtoType>(bare)) {
    std::vector<std::string> parameters;
    for (QualType each : function->param_types()) parameters.push_back(inner(each, ""));
    if (function->isVariadic()) parameters.emplace_back("...");
    return inner(function->getReturnType(), declarator + "(" + llvm::join(parameters, ", ") + ")");
  }
  std::string text = declarator;
  QualType::getAsStringInternal(bare, qualifiers, text, context.getPrintingPolicy());
  return respellArguments(text);
}

void formatArgument(DiagnosticsEngine::ArgumentKind kind, intptr_t value, StringRef modifier,
                    StringRef argument, ArrayRef<DiagnosticsEngine::ArgumentValue> earlier,
                    SmallVectorImpl<char> &output, void *cookie, ArrayRef<intptr_t> types) {
  size_t start = output.size();
  FormatASTNodeDiagnosticArgument(kind, value, modifier, argument, earlier, output, cookie, types);
  StringRef clangs = StringRef(output.data(), output.size()).drop_front(start);
  if (!clangs.contains("address_space(1)") && !clangs.contains("TENURE_STATIC") &&
      !clangs.contains("typeof("))
    return;
  const auto &context = *static_cast<const ASTContext *>(cookie);
  if (kind == DiagnosticsEngine::ak_qualtype_pair) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto &pair = *reinterpret_cast<const TemplateDiffTypes *>(value);
    value = pair.PrintFromType ? pair.FromType : pair.ToType;
  } else if (kind != DiagnosticsEngine::ak_qualtype) {
    return;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  QualType type = QualType::getFromOpaquePtr(reinterpret_cast<void *>(value));
  std::string written = spell(type, "", true, context), meant = spell(type, "", false, context);
  std::string text = "'" + written + "'";
  if (!StringRef(written).contains("TENURE_REF") && StringRef(meant).contains("TENURE_REF"))
    text += " (aka '" + meant + "')";
  output.truncate(start);
  llvm::append_range(output, text);
}

}  // namespace

void spellReferencesInDiagnostics(ASTContext &context) {
  context.getDiagnostics().SetArgToStringFn(formatArgument, &context);
}

}  // namespace tenure
