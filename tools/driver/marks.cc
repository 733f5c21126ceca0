#include "tools/driver/marks.h"

#include "collector/managed_names.h"
#include "collector/strategy.h"
#include "tools/driver/errors.h"
#include "transforms/ir/diagnostics.h"

namespace tenure::driver {
namespace {

using namespace llvm;

void markManaged(Function &function) {
  if (!function.hasGC()) function.setGC(kDefaultCollector.str());
}

}  // namespace

absl::Status applyMarks(ArrayRef<capi::Mark> marks, Module &module) {
  const std::string &path = module.getModuleIdentifier();
  bool marksAll = false;
  for (const capi::Mark &mark : marks) {
    if (!mark.function) {
      if (mark.kind != TENURE_MANAGED)
        return failureIn(path, "a native or leaf mark needs the name of its function");
      marksAll = true;
      continue;
    }
    Function *function = module.getFunction(*mark.function);
    if (!function)
      return failureIn(path, "there is no function ", quote(*mark.function), " to mark");
    if (mark.kind == TENURE_MANAGED && function->hasGC() && !findCollector(function->getGC())) {
      return failureIn(path, quote(*mark.function), " names the strategy ",
                       quote(function->getGC()), ", and so cannot be managed; take that out");
    }
    if (mark.kind == TENURE_MANAGED) {
      markManaged(*function);
    } else {
      function->addFnAttr(mark.kind == TENURE_NATIVE ? kNativeAttribute : kLeafAttribute);
    }
    if (function->hasGC() && function->hasFnAttribute(kNativeAttribute))
      return failureIn(path, quote(*mark.function), " is both managed and native; choose one");
  }
  for (Function &function : module) {
    if (marksAll && !function.isDeclaration() && !function.hasFnAttribute(kNativeAttribute))
      markManaged(function);
  }
  return absl::OkStatus();
}

}  // namespace tenure::driver
