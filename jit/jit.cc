#include "jit/jit.h"

#include "jit/host.h"
#include "jit/registrar.h"
#include "llvm/ExecutionEngine/Orc/IRTransformLayer.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "transforms/compile.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/global_roots.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/packed.h"
#include "transforms/link/inlined.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;
using namespace llvm::orc;
using namespace tenure::jit;

Error checkModule(const Module &module, const Description &collector) {
  if (std::string why = whyHostRefuses(collector); !why.empty())
    return errorIn(module.getModuleIdentifier(), why);
  for (const GlobalVariable &global : module.globals()) {
    if (global.isThreadLocal() && holdsReferences(global.getValueType())) {
      return errorIn(module.getModuleIdentifier(),
                     "the thread-local " + quote(global.getName()) +
                         " holds references, which a JIT cannot make roots; keep a handle "
                         "in it, from tenure_new_handle");
    }
  }
  return Error::success();
}

// The JIT has promised these symbols to other modules, so the optimizer must not delete one.
void keepDefinitions(Module &module) {
  for (GlobalValue &value : module.global_values()) {
    if (value.hasLinkOnceLinkage()) {
      value.setLinkage(GlobalValue::getWeakLinkage(value.hasLinkOnceODRLinkage()));
    }
  }
}

// The JIT marks a weak definition that another has replaced as available externally, which tells
// the optimizer that the two are the same. A layout's word, for one, may differ.
//
// A layout keeps its definition, since the other module may be removed before this one is linked.
// Returns the names of those.
std::vector<std::string> dropReplacedDefinitions(Module &module) {
  std::vector<std::string> layouts;
  for (GlobalVariable &global : module.globals()) {
    if (!global.hasAvailableExternallyLinkage()) continue;
    if (global.getSection() == kLayoutSection) {
      global.setLinkage(GlobalValue::WeakAnyLinkage);
      layouts.push_back(global.getName().str());
    } else {
      global.setInitializer(nullptr);
      global.setLinkage(GlobalValue::ExternalLinkage);
    }
  }
  for (Function &function : module) {
    if (function.hasAvailableExternallyLinkage() &&
        !function.hasFnAttribute(Attribute::AlwaysInline)) {
      function.deleteBody();
    }
  }
  return layouts;
}

// Code compiled for an executable takes the rest of the program to be within 2 GiB.
void allowAnyDistance(Module &module) {
  module.setModuleFlag(Module::Min, "PIC Level", PICLevel::BigPIC);
  module.setModuleFlag(Module::Max, "PIE Level", PIELevel::Default);
  for (GlobalValue &value : module.global_values()) {
    if (value.hasLocalLinkage() || (!value.isDeclarationForLinker() && !value.isWeakForLinker())) {
      continue;
    }
    value.setVisibility(GlobalValue::DefaultVisibility);
    value.setDSOLocal(false);
  }
}

void addTable(Module &module, ArrayRef<Constant *> entries, StringRef section) {
  if (!entries.empty()) createTable(module, entries, section)->setSection(section);
}

// Takes a lowered module, and leaves in it the tables that the registrar reads.
Expected<LastingData> separateByLifetime(Module &module, LayoutTable &layouts,
                                         ArrayRef<std::string> replacedLayouts) {
  SetVector<GlobalVariable *> lasting = findLastingVariables(module, layouts);
  SmallVector<Constant *> ownRoots, lastingRoots;
  for (GlobalVariable &global : module.globals()) {
    append_range(lasting.contains(&global) ? lastingRoots : ownRoots, globalRootsOf(global));
  }
  addTable(module, ownRoots, TENURE_ROOTS_SECTION);
  addTable(module, lastingRoots, kLastingRootsSection);
  Expected<LastingData> data = LastingData::extract(module, lasting.getArrayRef(), layouts);
  SmallVector<Constant *> values(lasting.begin(), lasting.end());
  // These bring in the modules that may have those layouts' words.
  for (const std::string &name : replacedLayouts) {
    values.push_back(new GlobalVariable(module, Type::getInt8Ty(module.getContext()), true,
                                        GlobalValue::ExternalWeakLinkage, nullptr, name));
  }
  // These make the link fail if the process has not the libraries that were inlined from.
  for (Function &function : module) {
    if (isLibrarysOwn(function)) values.push_back(&function);
  }
  values.push_back(Constant::getNullValue(PointerType::getUnqual(module.getContext())));
  addTable(module, values, kInitialValuesSection);
  return data;
}

class Compiler {
 public:
  Compiler(JITTargetMachineBuilder host, std::shared_ptr<Registrar> registrar,
           ArrayRef<MemoryBufferRef> libraries)
      : host_(std::move(host)), registrar_(std::move(registrar)) {
    for (MemoryBufferRef library : libraries) {
      copies_.push_back(
          MemoryBuffer::getMemBufferCopy(library.getBuffer(), library.getBufferIdentifier()));
      libraries_.push_back(*copies_.back());
    }
  }

  Expected<ThreadSafeModule> operator()(ThreadSafeModule module,
                                        MaterializationResponsibility &link) const {
    if (Error error = module.withModuleDo([&](Module &locked) { return compile(locked, link); })) {
      return error;
    }
    return module;
  }

 private:
  Error compareClaims(const Module &module, TargetMachine &target,
                      MaterializationResponsibility &link) const {
    Expected<std::vector<Claim>> claims = claimsOf(module, target);
    if (!claims) return claims.takeError();
    Owner owner = 0;
    if (Error error = link.withResourceKeyDo([&](Owner key) { owner = key; })) return error;
    return registrar_->claims().add(owner, module.getModuleIdentifier(), std::move(*claims));
  }

  Error compile(Module &module, MaterializationResponsibility &link) const {
    if (isLowered(module)) {
      return errorIn(module.getModuleIdentifier(),
                     "this is lowered already; give the JIT the IR that it came from");
    }
    if (isPacked(module)) {
      return errorIn(module.getModuleIdentifier(),
                     "this is bitcode for a link; link it into the process, and name it in "
                     "JitOptions::libraries");
    }
    // Several threads may compile at once, and a target machine serves only one.
    auto target = JITTargetMachineBuilder(host_).createTargetMachine();
    if (!target) return target.takeError();
    if (Error error = prepareModule(module, **target, hostCollector_)) return error;
    const Description *collector = collectorOf(module);
    if (Error error = collector ? checkModule(module, *collector) : Error::success()) return error;
    if (Error error = compareClaims(module, **target, link)) return error;
    if (collector) module.setModuleFlag(Module::Error, kRegisteredByHostFlag, 1U);
    keepDefinitions(module);
    std::vector<std::string> replacedLayouts = dropReplacedDefinitions(module);
    allowAnyDistance(module);
    if (Error error = compilePreparedModule(module, **target, libraries_)) return error;
    wrapLongJumps(module);
    bindRuntimeThreadLocals(module);
    if (!collector) return Error::success();

    Expected<LastingData> lasting =
        separateByLifetime(module, registrar_->layouts(), replacedLayouts);
    if (!lasting) return lasting.takeError();
    registrar_->expect(link, *collector, std::move(*lasting));
    return Error::success();
  }

  JITTargetMachineBuilder host_;
  std::string hostCollector_ = hostCollector();
  std::shared_ptr<Registrar> registrar_;
  std::vector<std::unique_ptr<MemoryBuffer>> copies_;
  std::vector<MemoryBufferRef> libraries_;
};

}  // namespace

Error enableManagedCode(LLJIT &jit, const JitOptions &options) {
  auto *linker = dyn_cast<ObjectLinkingLayer>(&jit.getObjLinkingLayer());
  if (!linker || !isSupportedTarget(jit.getTargetTriple())) {
    return createStringError("managed code needs a JIT for " + hostPlatform().name +
                             " that links with an ObjectLinkingLayer");
  }
  Expected<JITTargetMachineBuilder> host = JITTargetMachineBuilder::detectHost();
  if (!host) return host.takeError();
  // Only the optimizer sees this. With the small model, it would make tables of 32-bit distances to
  // data that is then put elsewhere.
  host->setRelocationModel(Reloc::PIC_).setCodeModel(farDataCodeModel(jit.getTargetTriple()));
  host->setCodeGenOptLevel(options.optimizationLevel);
  auto registrar = std::make_shared<Registrar>();
  linker->addPlugin(registrar);
  jit.getIRTransformLayer().setTransform(
      Compiler(std::move(*host), std::move(registrar), options.libraries));
  return Error::success();
}

}  // namespace tenure
