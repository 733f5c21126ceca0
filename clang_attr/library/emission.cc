// Takes attributes from declarations to IR. Each plugin that links the library has its own copy of
// this, and whichever runs first does the work of all.

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang_attr/declarations.h"
#include "clang_attr/library/host.h"
#include "clang_attr/library/ir_pass.h"

namespace tenure {
namespace {

using namespace clang;

// Keeps the earlier of two that conflict, so that each conflict is reported once.
void checkConflicts(FunctionDecl &function) {
  ASTContext &context = function.getASTContext();
  llvm::SmallVector<WrittenAttribute> attributes = attributesOf(function);
  llvm::stable_sort(attributes, [&](const WrittenAttribute &a, const WrittenAttribute &b) {
    return context.getSourceManager().isBeforeInTranslationUnit(a.location, b.location);
  });
  llvm::StringMap<const WrittenAttribute *> first;
  for (const WrittenAttribute &attribute : attributes) {
    const WrittenAttribute *earlier = first.try_emplace(attribute.key, &attribute).first->second;
    if (earlier->value == attribute.value) continue;
    report(context, attribute.location,
           "conflicting %select{values of '%4'|collectors}0 for %1: \"%2\" here, and \"%3\" before")
        << attribute.isCollector << &function << attribute.value << earlier->value << attribute.key;
    note(context, earlier->location, "the earlier one is here");
    llvm::erase_if(function.getAttrs(), [&](const Attr *each) {
      const auto *annotation = dyn_cast<AnnotateAttr>(each);
      return annotation && annotation->getAnnotation() == attribute.encode(attribute.isInherited);
    });
  }
}

class Consumer : public DeclarationConsumer {
 public:
  explicit Consumer(const CodeGenOptions &options)
      : losesPasses_(!options.SaveTempsFilePrefix.empty() && options.PassPlugins.empty()) {}

  using DeclarationConsumer::handle;

  void handle(FunctionDecl &function) override {
    inheritIfLambda(function);
    checkConflicts(function);
    // The passes of a -fplugin do not run where the input is IR.
    if (!attributesOf(function).empty() && std::exchange(losesPasses_, false)) {
      report(
          function.getASTContext(), function.getLocation(),
          "-save-temps would lose the attributes of %0; pass the plugin to -fpass-plugin too, or "
          "use the flags of `tenure config --cflags`")
          << &function;
    }
  }

 private:
  bool losesPasses_;
};

class Action : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(registerAttributePass);
    return std::make_unique<Consumer>(compiler.getCodeGenOpts());
  }

  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const auto kRegistration = isInClang()
                               ? std::make_unique<FrontendPluginRegistry::Add<Action>>(
                                     "tenure-attributes", "Carries function attributes to IR")
                               : nullptr;

}  // namespace
}  // namespace tenure
