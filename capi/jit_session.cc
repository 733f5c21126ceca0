// The driver reads each source and compiles it once as a trial, so that bad input fails there. ORC
// then compiles the driver's bitcode here, for this process's addresses and processor.

#include "capi/jit_session.h"

#include <dlfcn.h>
#include <unistd.h>

#include "capi/fatal_errors.h"
#include "capi/jit_runtime.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/TargetSelect.h"
#include "transforms/ir/diagnostics.h"

namespace tenure::capi {
namespace {

using namespace llvm;

// Shows each object before it is linked.
class GraphWatcher : public orc::LinkGraphLinkingLayer::Plugin {
 public:
  using Watch = std::function<void(orc::ResourceKey, jitlink::LinkGraph &)>;

  explicit GraphWatcher(Watch watch) : watch_(std::move(watch)) {}

  void modifyPassConfig(orc::MaterializationResponsibility &link, jitlink::LinkGraph &graph,
                        jitlink::PassConfiguration & /*passes*/) override {
    consumeError(link.withResourceKeyDo([&](orc::ResourceKey key) { watch_(key, graph); }));
  }
  Error notifyFailed(orc::MaterializationResponsibility &) override { return Error::success(); }
  Error notifyRemovingResources(orc::JITDylib &, orc::ResourceKey) override {
    return Error::success();
  }
  void notifyTransferringResources(orc::JITDylib &, orc::ResourceKey, orc::ResourceKey) override {}

 private:
  Watch watch_;
};

// The code of a thread-local's destructor may be gone when its thread ends.
int ignoreDestructor(void (*)(void *), void *, void *) { return 0; }

// `type` is that of a symbol which the caller has defined, or empty.
Error checkUseOfNative(StringRef module, StringRef name, const Import &import, StringRef type) {
  if (import.isCalledAsManaged) {
    return errorIn(module, quote(name) +
                               " is defined outside the JIT's modules, and is called as "
                               "a managed function; mark it as native");
  }
  if (type.empty() || type == import.type) return Error::success();
  return errorIn(module, quote(name) + " is declared as " +
                             (import.type.empty() ? "a variable" : import.type) +
                             " and defined as " + type + "; make them agree");
}

}  // namespace

Error Session::start() {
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
  cast<orc::ObjectLinkingLayer>(jit_->getObjLinkingLayer())
      .addPlugin(std::make_shared<GraphWatcher>(std::bind_front(&Session::noteImports, this)));
  Error error = define("__cxa_thread_atexit", reinterpret_cast<void *>(ignoreDestructor), "");
  return error ? std::move(error) : enableManagedCode(*jit_, options);
}

Expected<TenureModule> Session::add(const TenureSource &source) {
  Request request = {.arguments = {"build", "--emit=obj", "-shared", "-o", "-"}, .isForJit = true};
  Expected<std::string> reply = runDriver(settings_, std::move(request), source);
  if (!reply) return reply.takeError();
  auto [claims, bitcode] = StringRef(*reply).split('\0');
  std::scoped_lock lock(mutex_);
  TenureModule number = ++last_;
  Error error = catchFatalErrors(
      source.name, [&] { return admit({bitcode, source.name}, readClaims(claims), number); });
  if (!error) return number;
  claims_.remove(number);
  return error;
}

Error Session::admit(MemoryBufferRef bitcode, std::vector<Claim> claims, TenureModule number) {
  StringRef path = bitcode.getBufferIdentifier();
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
  Expected<std::unique_ptr<Module>> read = parseBitcodeFile(bitcode, *context);
  if (!read) return read.takeError();
  Module &module = **read;
  auto isDefined = [&](StringRef name) { return definers_.count(name) || natives_.count(name); };
  if (Error error = checkForJit(module)) return error;
  if (Error error = yieldToEarlier(module, isDefined)) return error;
  if (Error error = claims_.add(number, path, std::move(claims))) return error;
  Symbols symbols(module);
  for (const auto &[name, import] : symbols.imported) {
    if (!natives_.contains(name)) continue;
    if (Error error = checkUseOfNative(path, name, import, natives_[name])) return error;
  }

  bool hasConstructors = gatherConstructors(module, constructorsOf(number));
  orc::ResourceTrackerSP tracker = jit_->getMainJITDylib().createResourceTracker();
  if (Error error = jit_->addIRModule(tracker, {std::move(*read), std::move(context)}))
    return errorIn(path, toString(std::move(error)));
  for (StringRef name : symbols.defined.keys()) definers_.try_emplace(name, number);
  if (hasConstructors) unconstructed_.insert(number);
  byTracker_[tracker->getKeyUnsafe()] =
      &modules_.emplace(number, Added{path.str(), std::move(symbols), tracker}).first->second;
  return Error::success();
}

// The optimizer and the code generator bring in calls that the source does not have, such as fmod.
void Session::noteImports(orc::ResourceKey key, jitlink::LinkGraph &graph) {
  Added *module = byTracker_.lookup(key);
  if (!module) return;
  for (const jitlink::Symbol *symbol : graph.external_symbols()) {
    StringRef name = *symbol->getName();
    name.consume_front("__emutls_v.");
    if (!module->symbols.defined.contains(name)) module->symbols.imported.try_emplace(name);
  }
}

Error Session::remove(ArrayRef<TenureModule> numbers) {
  std::scoped_lock lock(mutex_);
  std::set<TenureModule> leaving(numbers.begin(), numbers.end());
  std::vector<std::pair<StringRef, Added *>> own;
  for (TenureModule number : leaving) {
    if (!modules_.contains(number)) return errorIn("tenure", "this module is not in the JIT");
    Added &module = modules_.at(number);
    if (module.isConstructing)
      return errorIn(module.name, "this module cannot be removed while its code is running");
    for (StringRef name : module.symbols.defined.keys()) {
      if (definers_.lookup(name) == number) own.emplace_back(name, &module);
    }
  }
  for (const auto &[number, other] : modules_) {
    auto used = find_if(own, [&](auto &each) { return other.symbols.imported.count(each.first); });
    if (used == own.end() || leaving.contains(number)) continue;
    return errorIn(used->second->name, other.name + " uses " + quote(used->first) +
                                           "; remove that module first, or both at once");
  }
  for (StringRef name : make_first_range(own)) definers_.erase(name);
  Error errors = Error::success();
  for (TenureModule number : leaving) {
    Added module = std::move(modules_.extract(number).mapped());
    byTracker_.erase(module.tracker->getKeyUnsafe());
    unconstructed_.erase(number);
    claims_.remove(number);
    errors = joinErrors(std::move(errors),
                        catchFatalErrors(module.name, [&] { return module.tracker->remove(); }));
  }
  return errors;
}

Error Session::define(StringRef name, void *address, StringRef type) {
  std::scoped_lock lock(mutex_);
  if (definers_.contains(name) || natives_.contains(name))
    return errorIn("tenure", quote(name) + " is defined already");
  for (const Added &module : make_second_range(modules_)) {
    auto import = module.symbols.imported.find(name);
    if (import == module.symbols.imported.end()) continue;
    if (Error error = checkUseOfNative(module.name, name, import->second, type)) return error;
  }
  natives_[name] = type;
  orc::ExecutorSymbolDef symbol = {orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
  return jit_->getMainJITDylib().define(
      orc::absoluteSymbols({{jit_->mangleAndIntern(name), symbol}}));
}

Error Session::loadLibrary(const char *path) {
  // The library's own references to the runtime are bound now, and so is its managed code
  // registered.
  void *library = dlopen(path, RTLD_NOW);
  if (!library) return errorIn("tenure", Twine("cannot load a library: ") + dlerror());
  std::scoped_lock lock(mutex_);
  jit_->getProcessSymbolsJITDylib()->addGenerator(
      std::make_unique<orc::DynamicLibrarySearchGenerator>(sys::DynamicLibrary(library), '\0'));
  return Error::success();
}

Error Session::explainMissing(const orc::SymbolsNotFound &missing) const {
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

Expected<void *> Session::link(StringRef symbol, const Added &module) {
  reported_.clear();
  orc::ExecutorAddr address;
  Error error = catchFatalErrors(module.name, [&] {
    consumeError(jit_->lookup(symbol).moveInto(address));
    return Error::success();
  });
  if (error) return error;
  if (!reported_.empty()) return createStringError(Twine(reported_));
  if (address) return address.toPtr<void *>();
  return errorIn(
      module.name,
      "this module, or one that it uses, has failed to link; remove it and add it again");
}

// A module that fails to link here stays failed, and so never runs without its constructors.
Error Session::runConstructors() {
  while (!unconstructed_.empty()) {
    TenureModule number = unconstructed_.extract(unconstructed_.begin()).value();
    Added &module = modules_.at(number);
    Expected<void *> constructors = link(constructorsOf(number), module);
    if (!constructors) return constructors.takeError();
    static char *arguments[] = {program_invocation_name, nullptr};
    SaveAndRestore constructing(module.isConstructing, true);
    reinterpret_cast<Constructors *>(*constructors)(1, arguments, environ);
  }
  return Error::success();
}

Expected<TenureSymbol> Session::lookUp(StringRef name) {
  std::scoped_lock lock(mutex_);
  if (Error error = runConstructors()) return error;
  TenureModule number = definers_.lookup(name);
  if (!number) return errorIn("tenure", "no module defines a public symbol " + quote(name));
  const Added &module = modules_.at(number);
  const Definition &definition = module.symbols.defined.at(name);
  if (!definition.whyNoAddress.empty()) {
    return errorIn(module.name,
                   "native code cannot use " + quote(name) + ", since " + definition.whyNoAddress);
  }
  Expected<void *> address = link(name, module);
  if (!address) return address.takeError();
  return TenureSymbol{*address, number, definition.type.c_str()};
}

}  // namespace tenure::capi
