// How a clang plugin speaks to the passes. It can give a declaration no IR of its own choosing, but
// clang passes an annotation's text on, through precompiled headers and -save-temps too.

#ifndef TENURE_TRANSFORMS_C_ANNOTATIONS_H_
#define TENURE_TRANSFORMS_C_ANNOTATIONS_H_

#include <optional>
#include <string>

#include "llvm/IR/Module.h"

namespace tenure {

// What an attribute becomes on a function in IR.
struct IrAttribute {
  static IrAttribute collector(llvm::StringRef name) { return {true, "", name.str()}; }
  static IrAttribute string(llvm::StringRef key, llvm::StringRef value = "") {
    return {false, key.str(), value.str()};
  }

  // `isInherited` says whether the function's lambdas get it too.
  std::string encode(bool isInherited) const;
  static std::optional<IrAttribute> decode(llvm::StringRef annotation, bool *isInherited = nullptr);

  bool isCollector;  // `gc "value"`, or else `"key"="value"`.
  std::string key;
  std::string value;
};

// Removes each annotation for which `take` returns true. Other annotations stay.
bool takeAnnotations(llvm::Module &module,
                     llvm::function_ref<bool(llvm::GlobalValue &, llvm::StringRef)> take);

// Turns annotations into the IrAttributes that they encode. Returns whether there were any.
bool lowerAttributeAnnotations(llvm::Module &module);

// The annotations of managed C. TYPE is in LLVM's syntax, and follows the C type's name and a line
// break.
inline constexpr llvm::StringLiteral kManagedAnnotation = "tenure.managed";  // It has references.
inline constexpr llvm::StringLiteral kLayoutAnnotation = "tenure.layout:";  // It stands for TYPE's.
inline constexpr llvm::StringLiteral kRetypeAnnotation = "tenure.retype:";  // It is to be a TYPE.
// The same, for a static object whose last array is a tail.
inline constexpr llvm::StringLiteral kFlexibleAnnotation = "tenure.flexible:";
// Its file has types in which a reference may be held as an integer.
inline constexpr llvm::StringLiteral kWordsAnnotation = "tenure.words";
// The function may write a variant's tag after its payload, on the line that follows.
inline constexpr llvm::StringLiteral kTornAnnotation = "tenure.torn:";
// An attribute of a function like printf: it keeps none of its variable arguments.
inline constexpr llvm::StringLiteral kBorrowsAttribute = "tenure-borrows";
// <tenure.h> writes these three. The first is followed by the name of a tag.
inline constexpr llvm::StringLiteral kWhenAnnotation = "tenure.when:";
inline constexpr llvm::StringLiteral kBoxedAnnotation = "tenure.boxed";
inline constexpr llvm::StringLiteral kAmbiguousAnnotation = "tenure.ambiguous";

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_C_ANNOTATIONS_H_
