// Puts a protected module in the form in which it waits for a link, or serves as a library.
//
// Linking replaces a declaration by another file's, or by the definition. So each call now states
// the kind that its declaration gave it. A `gc` name becomes an attribute, and the module refers to
// a symbol that nothing defines: a tool without Tenure's passes then compiles it to an object that
// cannot be linked, with a message that says why. tenure-unpack undoes this.
//
// A module with llvm.gcroot is refused, since code that was inlined into it would get no polls.

#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/analysis/addresses.h"
#include "transforms/analysis/waiting.h"
#include "transforms/ir/c_library.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/layouts.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/non_integral.h"
#include "transforms/ir/operations.h"
#include "transforms/ir/packed.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

void stateKind(CallBase &call) {
  const auto *callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
  if (!callee || callee->isIntrinsic() || callee->isStrongDefinitionForLinker() ||
      operationOf(call)) {
    return;
  }
  CallKind kind = classify(call);
  auto state = [&](StringRef name) { call.addFnAttr(Attribute::get(call.getContext(), name)); };
  if (kind == CallKind::kLeaf) state(kLeafAttribute);
  if (kind == CallKind::kManaged && callee->hasGC()) state(kManagedAttribute);
  // Only a native callee can take a reference among its variable arguments.
  bool passesExtraReference =
      any_of(drop_begin(call.args(), call.getFunctionType()->getNumParams()),
             [](const Value *argument) { return holdsReferences(argument->getType()); });
  if (kind == CallKind::kNative && (callee->hasFnAttribute(kNativeAttribute) ||
                                    isLibraryFunction(*callee) || passesExtraReference)) {
    state(kNativeAttribute);
  }
}

// A raw pointer may go to another file, which may well have pinned the object.
void stateFileOfAddress(CallBase &call) {
  if (operationOf(call) == Operation::kAddress && call.getType()->isPtrOrPtrVectorTy() &&
      !call.hasFnAttr(kFileAttribute)) {
    call.addFnAttr(Attribute::get(call.getContext(), kFileAttribute, fileOf(*call.getFunction())));
  }
}

// Another file's managed code has no polls for these waits, and takes assembly for a leaf.
void keepWaitsNative(Module &module) {
  Waiting waiting(module);
  for (Function &function : module) {
    if (function.hasGC() || none_of(instructions(function), [&](const Instruction &each) {
          return waiting.mayWait(each) ||
                 (isa<CallBase>(each) && cast<CallBase>(each).isInlineAsm());
        })) {
      continue;
    }
    if (!function.hasLocalLinkage() || function.hasAddressTaken()) neverInline(function);
  }
}

// Only the lowering calls them, which is after a linker has dropped what nothing calls.
void keepCollectorsSymbols(Module &module, const Description &collector) {
  const Barriers &barriers = collector.barriers;
  const Description::Guards &guards = collector.guards;
  SmallVector<GlobalValue *> kept;
  for (const std::string &name :
       {collector.allocation.function, barriers.load, barriers.encode, barriers.beforeStore,
        barriers.afterStore, barriers.youngRange, barriers.copy, barriers.clear, guards.load,
        guards.beforeStore, guards.afterStore}) {
    if (name.empty() || !collector.bringsOwnHeap()) continue;
    GlobalValue *own = module.getNamedValue(name);
    if (own && !own->isDeclaration()) kept.push_back(own);
  }
  appendToCompilerUsed(module, kept);
}

// A store to such a root keeps an object alive even if nothing reads it, and still does once the
// optimizer can see that. A linker would give common symbols of different sizes the type of bytes.
void keepExternalRoots(Module &module) {
  SmallVector<GlobalValue *> roots;
  for (GlobalVariable &global : module.globals()) {
    if (global.isDeclarationForLinker() || global.isConstant() || global.hasAppendingLinkage() ||
        !holdsReferences(global.getValueType())) {
      continue;
    }
    if (global.hasCommonLinkage()) global.setLinkage(GlobalValue::WeakAnyLinkage);
    if (!global.hasLocalLinkage() || global.hasMetadata(kCellMetadata)) roots.push_back(&global);
  }
  appendToCompilerUsed(module, roots);
}

void requireUnpacking(Module &module) {
  GlobalVariable *symbol =
      module.getOrInsertGlobal(kUnpackingSymbol, Type::getInt8Ty(module.getContext()));
  symbol->setVisibility(GlobalValue::HiddenVisibility);
  appendToUsed(module,
               new GlobalVariable(module, symbol->getType(), true, GlobalValue::PrivateLinkage,
                                  symbol, "tenure.requirement"));
}

}  // namespace

void PackPass::transform(Module &module, const Description &collector) {
  if (usesRawReferences(module)) {
    Reporter reporter(module);
    SmallVector<Function *> managed = managedFunctions(module);
    reporter.error(managed.empty() ? nullptr : managed.front(),
                   "a file that uses llvm.gcroot cannot take part in link-time optimization; "
                   "compile it with -fno-lto");
    return reporter.finish();
  }
  keepWaitsNative(module);
  keepCollectorsSymbols(module, collector);
  for (Function &function : module) {
    for (CallBase *call : collect<CallBase>(function)) {
      stateKind(*call);
      stateFileOfAddress(*call);
    }
  }
  for (Function &function : module) {
    if (function.hasGC()) function.addFnAttr(kManagedAttribute);
    function.clearGC();
    if (!function.isDeclaration() && !function.hasFnAttribute(kFileAttribute))
      function.addFnAttr(kFileAttribute, module.getModuleIdentifier());
  }
  keepExternalRoots(module);
  requireUnpacking(module);
  restoreDataLayout(module);
  setCollectorFlag(module, collector.name);
  module.setModuleFlag(Module::Error, kPackedFlag, kPackedVersion);
}

}  // namespace tenure
