// In IR, values are joined by commas. In a string, a comma is "%2C" and a percent sign "%25".

#include "clang_attr/library/values.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace tenure {
namespace {

using namespace llvm;
using Kind = AttributeArgument::Kind;

std::string escaped(StringRef value) {
  std::string result;
  for (char letter : value) {
    result += letter == ',' ? "%2C" : letter == '%' ? "%25" : std::string(1, letter);
  }
  return result;
}

std::string problemWith(const FunctionAttribute &attribute, StringRef text) {
  SmallVector<StringRef> values;
  if (!text.empty() || !attribute.arguments.empty()) text.split(values, ',');
  if (values.size() != attribute.arguments.size()) {
    return "'" + attribute.name + "' must have " + std::to_string(attribute.arguments.size()) +
           " values, with commas between them";
  }
  for (auto [argument, value] : zip(attribute.arguments, values)) {
    auto isChosen = [&](const std::string &choice) { return escaped(choice) == value; };
    if (argument.kind == Kind::kChoice ? none_of(argument.choices, isChosen)
                                       : !allows(argument, value)) {
      return requirementOf(attribute, argument);
    }
  }
  return "";
}

}  // namespace

std::vector<FunctionAttribute> &declaredAttributes() {
  static std::vector<FunctionAttribute> attributes;
  return attributes;
}

bool allows(const AttributeArgument &argument, StringRef value) {
  if (argument.kind == Kind::kChoice) return is_contained(argument.choices, value);
  // An annotation ends at a null character.
  if (argument.kind == Kind::kString)
    return !value.contains('\0') && (!value.empty() || !argument.lowest);
  int64_t number = 0;
  return to_integer(value, number, 10) && number >= argument.lowest && number <= argument.highest;
}

std::string requirementOf(const FunctionAttribute &attribute, const AttributeArgument &argument) {
  std::string start = "argument '" + argument.name + "' of '" + attribute.name + "' must be ";
  if (argument.kind == Kind::kChoice)
    return start + "one of \"" + join(argument.choices, "\", \"") + "\"";
  if (argument.kind == Kind::kString) {
    return start + (argument.lowest ? "a non-empty" : "a") +
           " string literal, with no null character";
  }
  return start + "an integer constant from " + std::to_string(argument.lowest) + " to " +
         std::to_string(argument.highest);
}

IrAttribute lowerValues(const FunctionAttribute &attribute, ArrayRef<std::string> values) {
  if (attribute.lower) return attribute.lower(values);
  return IrAttribute::string(attribute.name, join(map_to_vector(values, escaped), ","));
}

void checkAttributeValues(Module &module) {
  for (const FunctionAttribute &attribute : declaredAttributes()) {
    for (const Function &function : module) {
      if (attribute.lower || !function.hasFnAttribute(attribute.name)) continue;
      StringRef text = function.getFnAttribute(attribute.name).getValueAsString();
      std::string problem = problemWith(attribute, text);
      if (problem.empty()) continue;
      module.getContext().diagnose(DiagnosticInfoUnsupported(
          function, "'" + function.getName() + "' has \"" + attribute.name + "\"=\"" + text +
                        "\", but " + problem));
    }
  }
}

}  // namespace tenure
