// Runs code as it comes, in a JIT.

#ifndef SPRIG_SESSION_H_
#define SPRIG_SESSION_H_

#include "jit/jit.h"
#include "sprig/emitter.h"
#include "sprig/module.h"

namespace sprig {

class Session {
 public:
  explicit Session(mlir::Location start);

  // Returns false after reporting an error. With `shows`, it prints the last form's value.
  bool run(llvm::ArrayRef<Node> forms, bool shows);

 private:
  void add(Module &module, llvm::orc::ResourceTrackerSP tracker);

  mlir::Location start_;
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  Names globals_;
  size_t entries_ = 0;
};

}  // namespace sprig

#endif  // SPRIG_SESSION_H_
