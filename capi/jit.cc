// The driver reads each source and compiles it once as a trial, so that bad input fails there. ORC
// then compiles the driver's bitcode here, for this process's addresses and processor.

#include "jit/jit.h"

#include <dlfcn.h>

#include <map>
#include <mutex>
#include <set>

#include "capi/jit_module.h"
#include "capi/jit_runtime.h"
#include "capi/tenure_jit.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/TargetSelect.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/packed.h"

using namespace llvm;
using namespace tenure;
using namespace tenure::capi;

struct TenureJit {
 public:
  explicit TenureJit(TenureCompiler settings) : settings_(std::move(settings)) {}

  Handler handler() const { return settings_.handler; }

  Error start();
  Expected<TenureModule> add(const TenureSource &source);
  Error remove(TenureModule number);
  Error define(StringRef name, void *address);
  Error loadLibrary(const char *path);
  Expected<TenureSymbol> lookUp(StringRef name);

 private:
  struct Added {
    std::string name;
    Symbols symbols;
    orc::ResourceTrackerSP tracker;
  };

  static std::string constructorsOf(TenureModule number) {
    return "tenure.constructors." + std::to_string(number);
  }

  Expected<void *> link(StringRef symbol, const Added &module);
  Error explainMissing(const orc::SymbolsNotFound &missing) const;

  TenureCompiler settings_;
  // Constructors run under it, and may call back.
  std::recursive_mutex mutex_;
  std::string reported_;  // What ORC has reported during a link.
  std::unique_ptr<orc::LLJIT> jit_;
  std::map<TenureModule, Added> modules_;
  StringMap<TenureModule> definers_;  // Of weak symbols, the first counts.
  std::set<TenureModule> unconstructed_;
  TenureModule last_ = 0;
};

Error TenureJit::start() {
  JitOptions options;
  std::vector<std::unique_ptr<MemoryBuffer>> libraries;
  for (StringRef flag : settings_.flags) {
    if (flag.starts_with("--target"))
      return errorIn("tenure", "a JIT's code runs in this process; leave out " + flag);
    if (flag.size() == 3 && flag.starts_with("-O"))
      options.optimizationLevel =
          CodeGenOpt::parseLevel(flag[2]).value_or(CodeGenOptLevel::Default);
    if (!flag.consume_front("--inline-from=")) continue;
    auto library = MemoryBuffer::getFile(flag);
    if (!library) return errorIn(flag, library.getError().message());
    options.libraries.push_back(*libraries.emplace_back(std::move(*library)));
  }
  if (Error error = provideRuntime(settings_)) return error;

  static std::once_flag once;
  std::call_once(once, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    InitializeNativeTargetAsmParser();
  });
  if (Error error = orc::LLJITBuilder().create().moveInto(jit_)) return error;
  jit_->getExecutionSession().setErrorReporter([this](Error error) {
    error = handleErrors(
        std::move(error), [&](const orc::SymbolsNotFound &each) { return explainMissing(each); },
        [](const orc::FailedToMaterialize &) {}, [](const orc::UnsatisfiedSymbolDependencies &) {});
    if (error) reported_ += toString(std::move(error)) + "\n";
  });
  // Code generation brings in calls of these, and the process need not export them.
  for (const char *name : {"libm.so.6", "libgcc_s.so.1", "libstdc++.so.6"}) {
    if (Error error = loadLibrary(name)) return error;
  }
  return enableManagedCode(*jit_, options);
}

Expected<TenureModule> TenureJit::add(const TenureSource &source) {
  Request request = {.arguments = {"build", "--emit=obj", "-shared", "-o", "-"}, .isForJit = true};
  Expected<std::string> bitcode = runDriver(settings_, std::move(request), source);
  if (!bitcode) return bitcode.takeError();
  auto context = std::make_unique<LLVMContext>();
  // The trial has given the warnings. Without a handler, LLVM would print them.
  context->setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *info, void *reported) {
        if (info->getSeverity() != DS_Error) return;
        raw_string_ostream stream(*static_cast<std::string *>(reported));
        DiagnosticPrinterRawOStream printer(stream);
        info->print(printer);
      },
      &reported_);
  Expected<std::unique_ptr<Module>> read = parseBitcodeFile({*bitcode, source.name}, *context);
  if (!read) return read.takeError();
  Module &module = **read;
  if (isLowered(module) || isPacked(module))
    return errorIn(source.name, "this is compiled already; give the JIT the IR that it came from");

  std::scoped_lock lock(mutex_);
  Added added = {source.name, Symbols(module), jit_->getMainJITDylib().createResourceTracker()};
  TenureModule number = ++last_;
  bool hasConstructors = gatherConstructors(module, constructorsOf(number));
  Error error = jit_->addIRModule(added.tracker, {std::move(*read), std::move(context)});
  if (error) {
    return handleErrors(std::move(error), [&](const orc::DuplicateDefinition &duplicate) {
      return errorIn(source.name, quote(duplicate.getSymbolName()) +
                                      " is defined already; rename it, or remove the module that "
                                      "has it");
    });
  }
  for (const auto &[name, definition] : added.symbols.defined) {
    if (!definers_.try_emplace(name, number).second && !definition.isLayout)
      added.symbols.imported.insert(name);
  }
  if (hasConstructors) unconstructed_.insert(number);
  modules_.emplace(number, std::move(added));
  return number;
}

Error TenureJit::remove(TenureModule number) {
  std::scoped_lock lock(mutex_);
  auto found = modules_.find(number);
  if (found == modules_.end()) return errorIn("tenure", "this module is not in the JIT");
  Added &module = found->second;
  std::vector<StringRef> own;
  for (StringRef name : module.symbols.defined.keys()) {
    if (definers_.lookup(name) == number) own.push_back(name);
  }
  for (const auto &[otherNumber, other] : modules_) {
    auto used = find_if(own, [&](StringRef name) { return other.symbols.imported.contains(name); });
    if (otherNumber == number || used == own.end()) continue;
    return errorIn(module.name,
                   other.name + " uses " + quote(*used) + "; remove that module first");
  }
  if (Error error = module.tracker->remove()) return error;
  for (StringRef name : own) definers_.erase(name);
  unconstructed_.erase(number);
  modules_.erase(found);
  return Error::success();
}

Error TenureJit::define(StringRef name, void *address) {
  std::scoped_lock lock(mutex_);
  orc::ExecutorSymbolDef symbol = {orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
  Error error =
      jit_->getMainJITDylib().define(orc::absoluteSymbols({{jit_->mangleAndIntern(name), symbol}}));
  return handleErrors(std::move(error), [&](const orc::DuplicateDefinition &) {
    return errorIn("tenure", quote(name) + " is defined already");
  });
}

Error TenureJit::loadLibrary(const char *path) {
  // The library's own references to the runtime are bound now, and so is its managed code
  // registered.
  void *library = dlopen(path, RTLD_NOW);
  if (!library) return errorIn("tenure", Twine("cannot load a library: ") + dlerror());
  std::scoped_lock lock(mutex_);
  jit_->getProcessSymbolsJITDylib()->addGenerator(
      std::make_unique<orc::DynamicLibrarySearchGenerator>(sys::DynamicLibrary(library), '\0'));
  return Error::success();
}

Error TenureJit::explainMissing(const orc::SymbolsNotFound &missing) const {
  Error errors = Error::success();
  for (const orc::SymbolStringPtr &symbol : missing.getSymbols()) {
    auto user = find_if(
        modules_, [&](const auto &each) { return each.second.symbols.imported.contains(*symbol); });
    errors = joinErrors(std::move(errors),
                        errorIn(user == modules_.end() ? "tenure" : user->second.name,
                                "nothing defines " + quote(*symbol) +
                                    "; add its module, define it or load its library, and then "
                                    "remove this module and add it again"));
  }
  return errors;
}

Expected<void *> TenureJit::link(StringRef symbol, const Added &module) {
  reported_.clear();
  Expected<orc::ExecutorAddr> address = jit_->lookup(symbol);
  if (address && reported_.empty()) return address->toPtr<void *>();
  consumeError(address.takeError());
  if (!reported_.empty()) return createStringError(Twine(reported_));
  return errorIn(
      module.name,
      "this module, or one that it uses, has failed to link; remove it and add it again");
}

Expected<TenureSymbol> TenureJit::lookUp(StringRef name) {
  std::scoped_lock lock(mutex_);
  while (!unconstructed_.empty()) {
    TenureModule number = *unconstructed_.begin();
    Expected<void *> constructors = link(constructorsOf(number), modules_.at(number));
    if (!constructors) return constructors.takeError();
    unconstructed_.erase(number);
    reinterpret_cast<void (*)()>(*constructors)();
  }
  TenureModule number = definers_.lookup(name);
  if (!number) return errorIn("tenure", "no module defines a public symbol " + quote(name));
  const Added &module = modules_.at(number);
  const Definition &definition = module.symbols.defined.at(name);
  if (!definition.whyManaged.empty()) {
    return errorIn(module.name, "native code cannot call " + quote(name) + ", since " +
                                    definition.whyManaged +
                                    "; call it from a C function that takes numbers, raw pointers "
                                    "or handles");
  }
  Expected<void *> address = link(name, module);
  if (!address) return address.takeError();
  return TenureSymbol{*address, number, definition.type.c_str()};
}

TenureError *tenure_create_jit(const TenureCompiler *compiler, TenureJit **jit) {
  auto made = std::make_unique<TenureJit>(*compiler);
  TenureError *error = toResult(made->start());
  *jit = error ? nullptr : made.release();
  return error;
}

void tenure_destroy_jit(TenureJit *jit) { delete jit; }

TenureError *tenure_jit_add(TenureJit *jit, const TenureSource *source, TenureModule *module) {
  TenureModule number = 0;
  TenureError *error = toResult(jit->add(*source).moveInto(number), jit->handler());
  if (module) *module = number;
  return error;
}

TenureError *tenure_jit_remove(TenureJit *jit, TenureModule module) {
  return toResult(jit->remove(module));
}

TenureError *tenure_jit_define(TenureJit *jit, const char *name, void *address) {
  return toResult(jit->define(name, address));
}

TenureError *tenure_jit_load_library(TenureJit *jit, const char *path) {
  return toResult(jit->loadLibrary(path));
}

TenureError *tenure_jit_lookup(TenureJit *jit, const char *name, TenureSymbol *symbol) {
  *symbol = {};
  return toResult(jit->lookUp(name).moveInto(*symbol), jit->handler());
}
