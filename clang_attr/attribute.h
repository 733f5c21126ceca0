// A function attribute for stock clang, in one declaration. A shared object that has one, and links
// this library, is a plugin for -fplugin. See docs/attributes.md.

#ifndef TENURE_CLANG_ATTR_ATTRIBUTE_H_
#define TENURE_CLANG_ATTR_ATTRIBUTE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "transforms/c/annotations.h"

namespace tenure {

struct AttributeArgument {
  static AttributeArgument string(std::string name) { return {std::move(name), Kind::kString}; }

  static AttributeArgument integer(std::string name, int64_t lowest, int64_t highest) {
    return {std::move(name), Kind::kInteger, lowest, highest};
  }

  // It is written as a string.
  static AttributeArgument oneOf(std::string name, std::vector<std::string> choices) {
    return {std::move(name), Kind::kChoice, 0, 0, std::move(choices)};
  }

  // It may be left out, along with all that follow, and is then `value`.
  AttributeArgument orElse(std::string value) && {
    fallback = std::move(value);
    return std::move(*this);
  }

  // A string that may not be empty.
  AttributeArgument nonEmpty() && {
    lowest = 1;
    return std::move(*this);
  }

  enum class Kind { kString, kInteger, kChoice };

  std::string name;
  Kind kind;
  int64_t lowest = 0;  // Of an integer, or of a string's length.
  int64_t highest = 0;
  std::vector<std::string> choices;
  std::optional<std::string> fallback;
};

struct FunctionAttribute {
  enum class Subjects { kAllFunctions, kFreeFunctions, kMemberFunctions };

  // It is spelled __attribute__((name)), [[scope::name]] and [[name]].
  std::string name;
  std::string scope = "tenure";
  std::vector<AttributeArgument> arguments;
  Subjects subjects = Subjects::kAllFunctions;
  bool isAlwaysEmitted = false;
  bool isInheritedByLambdas = true;

  // It gets every argument, an integer in decimal. Without it, the attribute becomes
  // "name"="first,second", and that form is checked wherever it appears in IR.
  IrAttribute (*lower)(llvm::ArrayRef<std::string> values) = nullptr;
};

// For the macro below.
namespace detail {

struct Registration {
  explicit Registration(FunctionAttribute attribute);
};

}  // namespace detail
}  // namespace tenure

// Declares an attribute, at namespace scope. The rest are designated fields of FunctionAttribute.
#define TENURE_FUNCTION_ATTRIBUTE(identifier, ...)                         \
  static ::tenure::FunctionAttribute tenureDescribe_##identifier() {       \
    using Argument [[maybe_unused]] = ::tenure::AttributeArgument;         \
    return {.name = #identifier, __VA_ARGS__};                             \
  }                                                                        \
  static const ::tenure::detail::Registration tenureRegister_##identifier( \
      tenureDescribe_##identifier())

#endif  // TENURE_CLANG_ATTR_ATTRIBUTE_H_
