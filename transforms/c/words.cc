#include "transforms/c/words.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/c/annotations.h"
#include "transforms/ir/marks.h"
#include "transforms/ir/traits.h"

namespace tenure {

using namespace llvm;

bool takeWordsAnnotation(GlobalValue &subject, StringRef text) {
  if (text == kWordsAnnotation) {
    addTraits(*subject.getParent(), TENURE_TRAIT_WORDS);
    return true;
  }
  if (!text.consume_front(kTornAnnotation)) return false;
  addTraits(*subject.getParent(), TENURE_TRAIT_TORN_VARIANTS);
  if (auto *function = dyn_cast<Function>(&subject); function && !function->isDeclaration()) {
    OptimizationRemarkEmitter(function, nullptr).emit([&] {
      return OptimizationRemarkMissed("tenure-protect-words", "Torn", function)
             << "on line " << text << ", " << kTornVariantRemark;
    });
  }
  return true;
}

void dropMemberAnnotations(Module &module) {
  for (Function &declaration : module) {
    if (declaration.getIntrinsicID() != Intrinsic::ptr_annotation) continue;
    for (User *user : make_early_inc_range(declaration.users())) {
      auto *call = cast<CallBase>(user);
      StringRef text;
      if (!getConstantStringInfo(call->getArgOperand(1), text) ||
          !text.starts_with(kWhenAnnotation))
        continue;
      call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
    }
  }
}

}  // namespace tenure
