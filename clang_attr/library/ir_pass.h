// The LLVM pass of an attribute plugin: it lowers annotations, and checks the plugin's attributes.

#ifndef TENURE_CLANG_ATTR_LIBRARY_IR_PASS_H_
#define TENURE_CLANG_ATTR_LIBRARY_IR_PASS_H_

namespace llvm {
class PassBuilder;
}  // namespace llvm

namespace tenure {

// Puts it at the start of the default pipelines, and under the name `tenure-attributes`.
void registerAttributePass(llvm::PassBuilder &builder);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_LIBRARY_IR_PASS_H_
