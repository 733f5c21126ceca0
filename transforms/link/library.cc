// An inlined copy must use the library's own static variables, layouts and functions. So those that
// an offered function names become external, under names that have a hash of the library.
//
// The library also defines a symbol with that hash, and a module that imports from it needs the
// symbol. So the link fails if the library has changed since, or is left out for another definition
// of the function.

#include "transforms/link/library.h"

#include "collector/errors.h"
#include "collector/managed_names.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Linker/IRMover.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/packed.h"

namespace tenure {
namespace {

using namespace llvm;

// Named metadata, with the name of the library's symbol if it offers anything.
constexpr StringLiteral kLibraryMetadata = "tenure.library";
constexpr StringLiteral kOfferedAttribute = "tenure-offered";

// In instructions, once optimized. LLVM would hardly inline a longer one.
constexpr unsigned kMaxOfferedSize = 200;

// The globals that a function names, and any assembly or block address in it.
SmallSetVector<Value *, 16> namedBy(Function &function) {
  SmallSetVector<Value *, 16> named;
  auto addOperands = [&](User &user) {
    for (Value *operand : user.operand_values()) {
      if (isa<Constant, InlineAsm>(operand) && !isa<ConstantData>(operand)) named.insert(operand);
    }
  };
  addOperands(function);
  for_each(instructions(function), addOperands);
  for (size_t next = 0; next < named.size(); ++next) {
    if (!isa<GlobalValue, InlineAsm, BlockAddress>(named[next]))
      addOperands(*cast<User>(named[next]));
  }
  return named;
}

// Another image, or a JIT, must be able to reach it.
bool canBeNamedElsewhere(const Value *value) {
  const auto *global = dyn_cast<GlobalValue>(value);
  if (!global) return !isa<InlineAsm, BlockAddress>(value);
  return !global->isThreadLocal() && !global->hasHiddenVisibility() &&
         !global->hasAvailableExternallyLinkage() &&
         !(global->hasLocalLinkage() && global->hasComdat());
}

bool canOffer(Function &function) {
  return !function.isDeclaration() && function.hasFnAttribute(kFileAttribute) &&
         !function.hasFnAttribute(Attribute::NoInline) && !function.isVarArg() &&
         function.getInstructionCount() <= kMaxOfferedSize && canBeNamedElsewhere(&function) &&
         all_of(namedBy(function), canBeNamedElsewhere);
}

std::string hashOf(const Module &module) {
  SmallString<0> bitcode;
  raw_svector_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return utohexstr(xxh3_64bits(arrayRefFromStringRef(bitcode)), true);
}

void exportAs(GlobalValue &value, const Twine &name) {
  value.setName(name.str());
  value.setLinkage(GlobalValue::ExternalLinkage);
  value.setVisibility(GlobalValue::ProtectedVisibility);
}

StringRef collectorNameOf(const Module &module) {
  const auto *name = dyn_cast_or_null<MDString>(module.getModuleFlag(kCollectorFlag));
  return name ? name->getString() : "";
}

struct Library {
  std::unique_ptr<Module> module;  // Bodies are read when they are wanted.
  std::string symbol;
  SmallSetVector<GlobalValue *, 8> wanted;
};

Error errorOf(MemoryBufferRef file, Error error) {
  return error ? errorIn(file.getBufferIdentifier(), toString(std::move(error))) : Error::success();
}

Expected<Library> open(MemoryBufferRef file, const Module &importer) {
  auto refuse = [&](const Twine &message) { return errorIn(file.getBufferIdentifier(), message); };
  auto module = getLazyBitcodeModule(file, importer.getContext());
  if (!module) return errorOf(file, module.takeError());
  const NamedMDNode *mark = (*module)->getNamedMetadata(kLibraryMetadata);
  if (!mark)
    return refuse("this is no library to inline from; make it with `tenure build --emit=bc`");
  Library library = {std::move(*module), "", {}};
  if (mark->getNumOperands() == 0) return library;
  if (library.module->getModuleFlag(kPackedFlag) != importer.getModuleFlag(kPackedFlag))
    return refuse("this library is from another release of Tenure; rebuild it from its source");
  if (collectorNameOf(*library.module) != collectorNameOf(importer)) {
    return refuse("this library is for the collector " + quote(collectorNameOf(*library.module)) +
                  "; rebuild it with --collector=" + collectorNameOf(importer));
  }
  if (library.module->getDataLayout() != importer.getDataLayout())
    return refuse("this library is for another target; rebuild it from its source");
  library.symbol = cast<MDString>(mark->getOperand(0)->getOperand(0))->getString();
  return library;
}

// The library may have been compiled for another image than the importer is.
Error move(Library library, Module &module) {
  Module &source = *library.module;
  for (GlobalValue &value : source.global_values()) {
    if (value.hasLocalLinkage()) continue;
    value.setVisibility(GlobalValue::DefaultVisibility);
    value.setDSOLocal(false);
  }
  bool hasLines = !module.debug_compile_units().empty();
  for (GlobalValue *value : library.wanted) {
    auto &function = *cast<Function>(value);
    function.setLinkage(GlobalValue::AvailableExternallyLinkage);
    function.setComdat(nullptr);
    function.removeFnAttr(kOfferedAttribute);
    if (!hasLines) stripDebugInfo(function);
  }
  for (NamedMDNode &list : make_early_inc_range(source.named_metadata())) {
    bool isNeeded =
        list.getName() == "tenure.traits" || (hasLines && list.getName() == "llvm.dbg.cu");
    if (!isNeeded) source.eraseNamedMetadata(&list);
  }
  source.setTargetTriple(module.getTargetTriple());
  if (Error error = IRMover(module).move(std::move(library.module), library.wanted.getArrayRef(),
                                         nullptr, /*IsPerformingImport=*/true)) {
    return error;
  }
  requireSymbol(module, library.symbol);
  return Error::success();
}

}  // namespace

void makeLibrary(Module &module) {
  NamedMDNode *mark = module.getOrInsertNamedMetadata(kLibraryMetadata);
  mark->clearOperands();
  if (!isPacked(module)) return;
  SmallSetVector<Function *, 16> offered;
  for (Function &function : module) {
    function.removeFnAttr(kOfferedAttribute);
    if (function.hasExternalLinkage() && canOffer(function)) offered.insert(&function);
  }
  if (offered.empty()) return;

  std::string hash = hashOf(module);
  for (size_t next = 0; next < offered.size(); ++next) {
    offered[next]->addFnAttr(kOfferedAttribute);
    for (Value *value : namedBy(*offered[next])) {
      auto *global = dyn_cast<GlobalValue>(value);
      if (global && global->hasLinkOnceLinkage())
        global->setLinkage(GlobalValue::getWeakLinkage(global->hasLinkOnceODRLinkage()));
      if (!global || !global->hasLocalLinkage()) continue;
      exportAs(*global, global->getName() + ".in." + hash);
      auto *function = dyn_cast<Function>(global);
      if (function && canOffer(*function)) offered.insert(function);
    }
  }
  LLVMContext &context = module.getContext();
  Constant *zero = Constant::getNullValue(Type::getInt8Ty(context));
  auto *symbol =
      new GlobalVariable(module, zero->getType(), true, GlobalValue::ExternalLinkage, zero);
  exportAs(*symbol,
           kLibrarySymbolPrefix + sys::path::stem(module.getSourceFileName()) + "." + hash);
  mark->addOperand(MDNode::get(context, MDString::get(context, symbol->getName())));
}

Error importFrom(Module &module, ArrayRef<MemoryBufferRef> files) {
  std::vector<Library> libraries;
  StringMap<std::pair<size_t, Function *>> definitions;
  for (MemoryBufferRef file : files) {
    Expected<Library> library = open(file, module);
    if (!library) return library.takeError();
    for (Function &function : *library->module) {
      if (function.hasExternalLinkage() && !function.isDeclaration())
        definitions.try_emplace(function.getName(), libraries.size(), &function);
    }
    libraries.push_back(std::move(*library));
  }

  SmallVector<Value *> pending(make_pointer_range(module));
  while (!pending.empty()) {
    auto *called = dyn_cast<Function>(pending.pop_back_val());
    if (!called) continue;
    auto [index, function] = definitions.lookup(called->getName());
    const GlobalValue *own = module.getNamedValue(called->getName());
    if (!function || !function->hasFnAttribute(kOfferedAttribute) ||
        (own && (!own->isDeclaration() || own->hasExternalWeakLinkage() ||
                 own->getValueType() != function->getValueType())) ||
        !libraries[index].wanted.insert(function)) {
      continue;
    }
    if (Error error = function->materialize()) return errorOf(files[index], std::move(error));
    append_range(pending, namedBy(*function));
  }

  for (auto [file, library] : zip(files, libraries)) {
    if (library.wanted.empty()) continue;
    if (Error error = move(std::move(library), module)) return errorOf(file, std::move(error));
  }
  return Error::success();
}

}  // namespace tenure
