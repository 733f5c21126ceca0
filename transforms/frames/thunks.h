// Small functions that make a call on behalf of managed code.

#ifndef TENURE_TRANSFORMS_FRAMES_THUNKS_H_
#define TENURE_TRANSFORMS_FRAMES_THUNKS_H_

#include <map>
#include <tuple>

#include "llvm/IR/InstrTypes.h"

namespace tenure {

// Makes and shares thunks. A thunk takes the call's arguments, an over-aligned one by its address,
// then the callee unless that is a constant, then where to put a large result.
class Thunks {
 public:
  // Replaces `call` by a call to a thunk. If `isNative`, the thread is outside managed code while
  // the callee runs.
  void reroute(llvm::CallBase &call, bool isNative);

 private:
  // The callee and its type, the types of what is passed, the attributes, the caller's target
  // features and CPU, the calling convention, and `isNative`.
  using Key = std::tuple<llvm::Constant *, llvm::FunctionType *, llvm::FunctionType *, void *,
                         void *, void *, unsigned, bool>;
  std::map<Key, llvm::Function *> thunks_;
};

}  // namespace tenure

#endif  // TENURE_TRANSFORMS_FRAMES_THUNKS_H_
