// The declarations by which C describes its values: TENURE_WHEN, TENURE_BOXED and TENURE_AMBIGUOUS.

#ifndef TENURE_CLANG_ATTR_PLUGIN_WORD_TYPES_H_
#define TENURE_CLANG_ATTR_PLUGIN_WORD_TYPES_H_

#include <optional>

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

namespace tenure {

// An integer type whose values may be references.
struct WordType {
  bool isBoxed;  // If not, it is ambiguous.
  uint64_t mask;
  uint64_t pattern;
};
std::optional<WordType> wordTypeOf(clang::QualType type);

// What TENURE_WHEN says of a union's member.
struct Condition {
  llvm::StringRef tag;
  llvm::SmallVector<uint64_t> values;
  clang::SourceLocation location;
};
std::optional<Condition> conditionOf(const clang::FieldDecl &member);

// A union that is a field of a struct, and the field of that struct which its members name.
struct Variant {
  const clang::FieldDecl *payload;
  const clang::FieldDecl *tag;  // Null if the struct has no integer of that name.
};
llvm::SmallVector<Variant, 1> variantsOf(const clang::RecordDecl &record);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_WORD_TYPES_H_
