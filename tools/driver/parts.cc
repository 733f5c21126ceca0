// Each thread reads its own functions from one copy of the module's bitcode, and the first has all
// the variables. Local symbols are external until lld has combined the parts.

#include "tools/driver/parts.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/ObjCopy/ConfigManager.h"
#include "llvm/ObjCopy/ObjCopy.h"
#include "llvm/Object/Binary.h"
#include "tools/backend.h"
#include "tools/crash_guard.h"
#include "tools/driver/assembly.h"
#include "tools/driver/errors.h"
#include "tools/driver/handler.h"
#include "tools/driver/linker.h"
#include "tools/driver/threads.h"
#include "transforms/target/target.h"

namespace tenure::driver {
namespace {

using namespace llvm;

// In instructions. Each part reads all the declarations again, which must stay a small share.
constexpr size_t kLeastPartSize = 50'000;
constexpr size_t kMaxParts = 32;

// The part of each function, in the module's order. A COMDAT group stays whole, and a table of
// block addresses stays with its function.
std::vector<size_t> assignParts(const Module &module, size_t count) {
  DenseMap<const Comdat *, size_t> groups;
  for (const GlobalVariable &global : module.globals()) {
    if (global.hasComdat()) groups[global.getComdat()] = 0;
  }
  auto hasLabels = [](const Function &function) {
    return any_of(function, std::mem_fn(&BasicBlock::hasAddressTaken));
  };
  for (const Function &function : module) {
    if (function.hasComdat() && hasLabels(function)) groups[function.getComdat()] = 0;
  }
  size_t total = module.getInstructionCount() + 1, done = 0;
  std::vector<size_t> parts;
  for (const Function &function : module) {
    size_t part = hasLabels(function) ? 0 : done * count / total;
    if (function.hasComdat()) part = groups.try_emplace(function.getComdat(), part).first->second;
    parts.push_back(part);
    done += function.getInstructionCount();
  }
  return parts;
}

Words exposeLocals(Module &module) {
  Words names;
  for (GlobalValue &value : module.global_values()) {
    if (!value.hasLocalLinkage()) continue;
    if (!value.hasName()) value.setName("tenure.unnamed");
    value.setLinkage(GlobalValue::ExternalLinkage);
    value.setVisibility(GlobalValue::HiddenVisibility);
    names.emplace_back(GlobalValue::dropLLVMManglingEscape(value.getName()));
  }
  return names;
}

void replaceByDeclaration(GlobalAlias &alias) {
  Module &module = *alias.getParent();
  GlobalValue *declaration = new GlobalVariable(
      module, Type::getInt8Ty(module.getContext()), false, GlobalValue::ExternalLinkage, nullptr,
      "", nullptr, alias.getThreadLocalMode(), alias.getAddressSpace());
  declaration->setVisibility(alias.getVisibility());
  declaration->setDSOLocal(alias.isDSOLocal());
  declaration->takeName(&alias);
  alias.replaceAllUsesWith(declaration);
  alias.eraseFromParent();
}

void keepOnlyPart(Module &module, ArrayRef<size_t> parts, size_t part) {
  for (GlobalVariable &global : make_early_inc_range(module.globals())) {
    if (part == 0 || global.isDeclaration()) continue;
    if (global.hasAppendingLinkage()) {
      global.eraseFromParent();
      continue;
    }
    global.setInitializer(nullptr);
    global.setLinkage(GlobalValue::ExternalLinkage);
    global.setComdat(nullptr);
  }
  for (auto [function, own] : zip_equal(module, parts)) {
    if (own == part) cantFail(function.materialize());
    if (own == part || function.isDeclaration()) continue;
    function.deleteBody();
    function.setComdat(nullptr);
  }
  auto isElsewhere = [](GlobalAlias *alias) { return alias->getAliaseeObject()->isDeclaration(); };
  for (GlobalAlias *alias : filter_to_vector(make_pointer_range(module.aliases()), isElsewhere))
    replaceByDeclaration(*alias);
}

absl::StatusOr<std::string> localize(const Object &object, const Words &names) {
  objcopy::ConfigManager settings;
  for (const std::string &name : names) {
    cantFail(settings.Common.SymbolsToLocalize.addMatcher(objcopy::NameOrPattern::create(
        name, objcopy::MatchStyle::Literal, [](Error error) { return error; })));
  }
  auto binary = object::createBinary({object.contents, object.name});
  std::string result;
  raw_string_ostream stream(result);
  Error error =
      binary ? objcopy::executeObjcopyOnBinary(settings, **binary, stream) : binary.takeError();
  if (error) return failureIn(object.name, toString(std::move(error)));
  return result;
}

}  // namespace

size_t countParts(const Module &module, const Options &options) {
  // Unoptimized code takes a quarter of the time.
  size_t least = kLeastPartSize * (options.optimizationLevel == 0 ? 4 : 1);
  size_t count = std::min(module.getInstructionCount() / least, kMaxParts);
  bool canBeCut = count > 1 && isSupportedTarget(module.getTargetTriple()) &&
                  module.ifunc_empty() && !namesSymbolsInAssembly(module);
  return canBeCut ? count : 1;
}

absl::StatusOr<std::string> emitInParts(Module &module, size_t count, const Options &options) {
  const std::string &name = module.getModuleIdentifier();
  Words locals = exposeLocals(module);
  std::vector<size_t> parts = assignParts(module, count);
  SmallString<0> bitcode;
  raw_svector_ostream stream(bitcode);
  BitcodeWriter writer(stream);
  writer.writeModule(module);
  writer.writeStrtab();

  std::vector<Object> objects(count);
  absl::Status status = runJobs(count, [&](size_t part) {
    CrashGuard guard(name);
    std::string errors;
    LLVMContext context;
    context.setDiscardValueNames(true);
    context.setDiagnosticHandler(createHandler(name, options, errors));
    std::unique_ptr<Module> own = cantFail(getLazyBitcodeModule({bitcode, name}, context));
    keepOnlyPart(*own, parts, part);
    SmallString<0> object;
    raw_svector_ostream out(object);
    emitCode(*own, *createTarget(options.optimizationLevel, own->getTargetTriple()),
             CodeGenFileType::ObjectFile, out);
    objects[part] = {name, object.str().str()};
    return errors.empty() ? absl::OkStatus() : failure(errors);
  });
  if (!status.ok()) return status;
  absl::StatusOr<std::string> whole = combine(objects);
  return whole.ok() ? localize({name, *std::move(whole)}, locals) : whole;
}

}  // namespace tenure::driver
