// Has clang convert between references and raw pointers with no cast. conversions.h then refuses
// what would be unsafe.

#ifndef TENURE_CLANG_ATTR_PLUGIN_IMPLICIT_CONVERSIONS_H_
#define TENURE_CLANG_ATTR_PLUGIN_IMPLICIT_CONVERSIONS_H_

#include <functional>

#include "clang/Basic/TargetInfo.h"

namespace tenure {

// While one exists, the target allows those conversions whenever `isEnabled` is true.
class ImplicitConversions {
 public:
  ImplicitConversions(clang::TargetInfo &target, std::function<bool()> isEnabled);
  ImplicitConversions(const ImplicitConversions &) = delete;
  ImplicitConversions &operator=(const ImplicitConversions &) = delete;
  ~ImplicitConversions();

 private:
  static bool isSuperset(const clang::TargetInfo *target, clang::LangAS to, clang::LangAS from);

  llvm::IntrusiveRefCntPtr<clang::TargetInfo> target_;
  std::function<bool()> isEnabled_;
  void **original_;
  std::vector<void *> table_;
};

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_IMPLICIT_CONVERSIONS_H_
