// What MLIR's attributes say of a function or a call, as the passes and the translator read them.

#ifndef TENURE_DIALECT_UPSTREAM_ATTRIBUTE_NAMES_H_
#define TENURE_DIALECT_UPSTREAM_ATTRIBUTE_NAMES_H_

#include "collector/managed_names.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace tenure::gc {

inline constexpr llvm::StringLiteral kCollectorAttribute = "garbageCollector";
inline constexpr llvm::StringLiteral kPassthroughAttribute = "passthrough";

// On an intrinsic's operation, which has no other way to say `tail`.
inline constexpr llvm::StringLiteral kTailAttribute = "tenure.tail";

// Alias scopes that the translator keeps. They hold within one call, so an inlined copy loses them.
inline constexpr llvm::StringLiteral kScopesAttribute = "tenure.scopes";

// The translator writes these too, and the inliner heeds them.
inline constexpr llvm::StringLiteral kCallingConventionAttribute = "tenure.cc";
inline constexpr llvm::StringLiteral kSwiftErrorAttribute = "tenure.swifterror";

// On an imported module, the table that holds its debug information.
inline constexpr llvm::StringLiteral kNodesAttribute = "tenure.nodes";

// The `gc` name of a function, or null. As in LLVM, the empty name is no name.
inline mlir::Attribute collectorNameOf(mlir::Operation *function) {
  mlir::Attribute name = function->getAttr(kCollectorAttribute);
  // The func dialect spells some of LLVM's other attributes this way.
  if (!name) name = function->getAttr("llvm.garbageCollector");
  auto text = llvm::dyn_cast_if_present<mlir::StringAttr>(name);
  return text && text.empty() ? mlir::Attribute() : name;
}

// That of the first function in `module` that has one, or null.
inline mlir::Attribute collectorOf(mlir::Operation *module) {
  for (mlir::Operation &symbol : module->getRegion(0).getOps()) {
    if (mlir::Attribute name = collectorNameOf(&symbol)) return name;
  }
  return {};
}

inline void addMark(mlir::Operation *op, llvm::StringRef mark) {
  auto given = op->getAttrOfType<mlir::ArrayAttr>(kPassthroughAttribute);
  llvm::SmallVector<mlir::Attribute> marks;
  if (given) llvm::append_range(marks, given);
  marks.push_back(mlir::StringAttr::get(op->getContext(), mark));
  op->setAttr(kPassthroughAttribute, mlir::ArrayAttr::get(op->getContext(), marks));
}

// The entry for an LLVM attribute in `passthrough`, with its value if it has one, or null.
inline mlir::Attribute markOf(mlir::Operation *op, llvm::StringRef mark) {
  auto passthrough = op->getAttrOfType<mlir::ArrayAttr>(kPassthroughAttribute);
  if (!passthrough) return {};
  for (mlir::Attribute entry : passthrough) {
    auto pair = llvm::dyn_cast<mlir::ArrayAttr>(entry);
    auto key = llvm::dyn_cast<mlir::StringAttr>(pair && !pair.empty() ? pair[0] : entry);
    if (key && key.getValue() == mark) return entry;
  }
  return {};
}

inline bool isMarked(mlir::Operation *op, std::initializer_list<llvm::StringRef> marks) {
  return llvm::any_of(marks, [&](llvm::StringRef mark) { return markOf(op, mark) != nullptr; });
}

// Of a function or a call: by its mark, or by its name if a front end left that out.
inline bool returnsTwice(mlir::Operation *op) {
  auto name = op->getAttrOfType<mlir::StringAttr>("sym_name");
  return isMarked(op, {"returns_twice"}) || (name && llvm::is_contained(kSetjmps, name.getValue()));
}

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_UPSTREAM_ATTRIBUTE_NAMES_H_
