// The modules of one JIT, and the symbols between them. <tenure_jit.h> says what each function
// does.

#ifndef TENURE_CAPI_JIT_SESSION_H_
#define TENURE_CAPI_JIT_SESSION_H_

#include <map>
#include <mutex>
#include <set>

#include "capi/compiler.h"
#include "capi/jit_module.h"
#include "capi/tenure_jit.h"
#include "jit/claim_table.h"
#include "jit/jit.h"
#include "llvm/ExecutionEngine/JITLink/JITLink.h"

namespace tenure::capi {

class Session {
 public:
  explicit Session(TenureCompiler settings) : settings_(std::move(settings)) {}

  Handler handler() const { return settings_.handler; }

  llvm::Error start();
  llvm::Expected<TenureModule> add(const TenureSource &source);
  llvm::Error remove(llvm::ArrayRef<TenureModule> numbers);
  llvm::Error define(llvm::StringRef name, void *address, llvm::StringRef type);
  llvm::Error loadLibrary(const char *path);
  llvm::Expected<TenureSymbol> lookUp(llvm::StringRef name);

 private:
  struct Added {
    std::string name;
    Symbols symbols;
    llvm::orc::ResourceTrackerSP tracker;
    bool isConstructing = false;
  };

  static std::string constructorsOf(TenureModule number) {
    return "tenure.constructors." + std::to_string(number);
  }

  llvm::Error admit(llvm::MemoryBufferRef bitcode, std::vector<Claim> claims, TenureModule number);
  void noteImports(llvm::orc::ResourceKey key, llvm::jitlink::LinkGraph &graph);
  llvm::Error runConstructors();
  llvm::Expected<void *> link(llvm::StringRef symbol, const Added &module);
  llvm::Error explainMissing(const llvm::orc::SymbolsNotFound &missing) const;

  TenureCompiler settings_;
  // Constructors run under it, and may call back.
  std::recursive_mutex mutex_;
  std::string reported_;  // What ORC has reported during a link.
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  std::map<TenureModule, Added> modules_;
  llvm::StringMap<TenureModule> definers_;  // Of weak symbols, the first counts.
  llvm::StringMap<std::string> natives_;    // What the caller has defined, with its type.
  jit::ClaimTable claims_;                  // ORC's would blame whichever module is linked last.
  llvm::DenseMap<llvm::orc::ResourceKey, Added *> byTracker_;
  std::set<TenureModule> unconstructed_;
  TenureModule last_ = 0;
};

}  // namespace tenure::capi

#endif  // TENURE_CAPI_JIT_SESSION_H_
