// Making the TenureLayout of a type.

#ifndef TENURE_TRANSFORMS_IR_LAYOUTS_H_
#define TENURE_TRANSFORMS_IR_LAYOUTS_H_

#include <string>

#include "collector/layout_encoder.h"
#include "llvm/IR/Module.h"
#include "transforms/ir/slots.h"

namespace tenure {

// Why objects of `type` cannot have a layout, or an empty string.
std::string findLayoutProblem(llvm::Type *type, const llvm::DataLayout &layout);

// All of its layout but the runs.
LayoutPlan planSizesOf(llvm::Type *type, const llvm::DataLayout &layout);

// A private constant that describes objects of `type`. `word` may be null.
llvm::GlobalVariable *createLayout(llvm::Module &module, llvm::Type *type, llvm::Constant *word);

// Marks the global that holds a static object, as its last member, and the header before it.
inline constexpr llvm::StringLiteral kCellMetadata = "tenure.cell";

// A static object and the layout that a global in the section "tenure.static" gives it.
struct StaticBinding {
  llvm::GlobalVariable *object;
  llvm::GlobalVariable *layout;
};
std::optional<StaticBinding> readStaticBinding(const llvm::GlobalVariable &binding);

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_IR_LAYOUTS_H_
