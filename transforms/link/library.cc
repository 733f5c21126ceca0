// An inlined copy must use the library's own static variables, layouts and functions. So those that
// an offered function names become external, under names that have a hash of the library.
// Each offered function gets such a name too, for the check of inlined.h.

#include "transforms/link/library.h"

#include "collector/errors.h"
#include "collector/managed_names.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Linker/IRMover.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/packed.h"
#include "transforms/link/inlined.h"

namespace tenure {
namespace {

using namespace llvm;

// Named metadata, with the library's hash if it offers anything.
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
  for (size_t done = 0; done < named.size();) {
    auto *next = named[done++];
    if (!isa<GlobalValue, InlineAsm, BlockAddress>(next)) addOperands(*cast<User>(next));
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

// Line tables name the working folder, on which the code does not depend.
std::string hashOf(const Module &module) {
  std::unique_ptr<Module> code = CloneModule(module);
  StripDebugInfo(*code);
  SmallString<0> bitcode;
  raw_svector_ostream stream(bitcode);
  WriteBitcodeToFile(*code, stream);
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
  std::string hash;
  SmallSetVector<GlobalValue *, 8> wanted;
};

Error errorOf(MemoryBufferRef file, Error error) {
  return error ? errorIn(file.getBufferIdentifier(), toString(std::move(error))) : Error::success();
}

Expected<Library> open(MemoryBufferRef file, const Module &importer) {
  auto refuse = [&](const Twine &message) { return errorIn(file.getBufferIdentifier(), message); };
  constexpr StringLiteral kRemedy =
      "this is no library to inline from; make it with `tenure build --emit=bc`";
  if (identify_magic(file.getBuffer()) != file_magic::bitcode) return refuse(kRemedy);
  auto module = getLazyBitcodeModule(file, importer.getContext());
  if (!module) return errorOf(file, module.takeError());
  const NamedMDNode *mark = (*module)->getNamedMetadata(kLibraryMetadata);
  if (!mark) return refuse(kRemedy);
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
  library.hash = cast<MDString>(mark->getOperand(0)->getOperand(0))->getString();
  return library;
}

// The library may have been compiled for another image than the importer is.
Error move(Library &library, Module &module) {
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
  return IRMover(module).move(std::move(library.module), library.wanted.getArrayRef(), nullptr,
                              /*IsPerformingImport=*/true);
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
  for (Function *function : offered) {
    if (!isLibrarysOwn(*function))
      exportAs(*GlobalAlias::create("", function), ownName(function->getName(), hash));
  }
  for (size_t next = 0; next < offered.size(); ++next) {
    offered[next]->addFnAttr(kOfferedAttribute);
    for (Value *value : namedBy(*offered[next])) {
      auto *global = dyn_cast<GlobalValue>(value);
      if (global && global->hasLinkOnceLinkage())
        global->setLinkage(GlobalValue::getWeakLinkage(global->hasLinkOnceODRLinkage()));
      if (!global || !global->hasLocalLinkage()) continue;
      exportAs(*global, ownName(global->getName(), hash));
      auto *function = dyn_cast<Function>(global);
      if (function && canOffer(*function)) offered.insert(function);
    }
  }
  LLVMContext &context = module.getContext();
  mark->addOperand(MDNode::get(context, MDString::get(context, hash)));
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
    if (!called || called->use_empty()) continue;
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

  std::vector<Inlined> inlined;
  for (auto [file, library] : zip(files, libraries)) {
    if (library.wanted.empty()) continue;
    std::vector<std::string> names;
    for (GlobalValue *function : library.wanted) {
      if (!isLibrarysOwn(*function)) names.emplace_back(function->getName());
    }
    if (Error error = move(library, module)) return errorOf(file, std::move(error));
    for (const std::string &name : names)
      inlined.push_back({module.getFunction(name), library.hash});
  }
  checkInlinedOnLoad(module, inlined);
  return Error::success();
}

}  // namespace tenure
