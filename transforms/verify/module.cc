// Checks of a module's declarations.

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "transforms/ir/immediates.h"
#include "transforms/ir/layouts.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"
#include "transforms/target/target.h"
#include "transforms/verify/checks.h"

namespace tenure {
namespace {

using namespace llvm;

void checkTarget(const Module &module, const Description &collector, Reporter &reporter) {
  const Triple &triple = module.getTargetTriple();
  const DataLayout &layout = module.getDataLayout();
  if (triple.empty() || isSupportedTarget(triple)) {
    if (fitsTarget(layout)) return;
    reporter.error(nullptr,
                   "the data layout is not that of " + platformOf(triple).name + "; leave it out");
  } else if (!collector.isPortable() || !isPortableTarget(triple)) {
    reporter.error(nullptr, "the target is " + quote(triple.str()) +
                                ", and Tenure's moving collectors run only on " + kPlatformNames +
                                "; 'tenure-boehm' takes " + kPortableTargets);
  } else if (!fitsTarget(layout) || layout.getABIIntegerTypeAlignment(64) != kWordSize) {
    reporter.error(nullptr, "the data layout is not that of " + quote(triple.str()) +
                                "; state all of it, or leave it out");
  }
}

void checkOneCollector(const Module &module, const Description &collector, Reporter &reporter) {
  const auto first = find_if(module, [](const Function &each) { return collectorOf(each); });
  for (const Function &function : module) {
    if (!function.hasGC() || function.getGC() == collector.name) continue;
    bool isImplied = first == module.end();
    std::string note = isImplied ? "Tenure's layouts and operations imply that one"
                                 : quote(first->getName()) + " uses that one";
    reporter.error(&function,
                   quote(function.getName()) + " uses the collector " + quote(function.getGC()) +
                       " in a module that uses " + quote(collector.name) +
                       "; a program has one collector",
                   {{isImplied ? nullptr : &*first, note}});
  }
}

void checkOperation(const Function &function, Reporter &reporter) {
  std::optional<Operation> operation = operationNamed(function.getName());
  std::string name = quote(function.getName());
  if (!operation) {
    if (!function.isDeclaration() || !function.getName().starts_with("tenure.")) return;
    return reporter.error(
        &function, name + " is no operation; there are " + join(publicOperationNames(), ", "));
  }
  if (FunctionType *type = publicSignature(*operation, function.getContext())) {
    if (function.getFunctionType() != type || function.getName().contains(':')) {
      std::string expected;
      raw_string_ostream(expected) << *type;
      return reporter.error(&function, name + " must be declared with the type " + expected);
    }
  } else if (!isWellFormedInternal(function, *operation)) {
    return reporter.error(&function, "the name " + name + " is reserved; rename this function");
  }
  const User *misuse = nullptr;
  if (!function.isDeclaration() || function.hasAddressTaken(&misuse)) {
    reporter.error(isa_and_present<Instruction>(misuse) ? misuse : &function,
                   name + " can only be declared, and called directly with its declared type");
  }
}

void checkImmediates(const Module &module, const Description &collector, Reporter &reporter) {
  if (integerEncoding(collector.tagging)) return;
  for (StringRef name : {kTagFunction, kUntagFunction}) {
    const Function *declaration = module.getFunction(name);
    if (!declaration) continue;
    for (const User *user : declaration->users()) {
      if (!isa<CallBase>(user)) continue;
      reporter.error(
          user,
          quote(name) +
              " needs immediates that are marked in their low bits, and those of the collector " +
              quote(collector.name) +
              " are not; compute the bits yourself, with inttoptr and ptrtoint");
    }
  }
}

void checkLayout(const GlobalVariable &global, Reporter &reporter) {
  Type *type = declaredObjectType(global);
  std::string name = "the layout " + quote(global.getName());
  if (!type || (!global.isConstant() && !global.isDeclaration()) || isReference(global.getType()) ||
      global.isThreadLocal()) {
    return reporter.error(&global, name +
                                       " must be an ordinary constant of type { ptr, [0 x T] }, "
                                       "where T is the type of its objects");
  }
  std::string problem = findLayoutProblem(type, global.getDataLayout());
  if (!problem.empty()) reporter.error(&global, "the type of " + name + " " + problem);
}

void checkBinding(const GlobalVariable &global, Reporter &reporter) {
  std::optional<StaticBinding> binding = readStaticBinding(global);
  if (!binding) {
    return reporter.error(&global,
                          quote(global.getName()) +
                              " must be a pair of a static object that this module defines "
                              "and a layout, since it is in the section \"tenure.static\"");
  }
  const DataLayout &layout = global.getDataLayout();
  Type *actual = binding->object->getValueType();
  Type *described = declaredObjectType(*binding->layout);
  if (!findLayoutProblem(described, layout).empty() || !findSlotProblem(actual, layout).empty()) {
    return;
  }
  ObjectShape expected = shapeOf(described, false, layout);
  ObjectShape found = shapeOf(actual, expected.element != nullptr, layout);
  if (found.element != expected.element || found.fixedSize != expected.fixedSize) {
    reporter.error(binding->object, "the static object " + quote(binding->object->getName()) +
                                        " does not have the type of its layout " +
                                        quote(binding->layout->getName()) +
                                        "; only the length of the tail may differ");
  }
}

void checkGlobal(const GlobalVariable &global, Reporter &reporter) {
  if (global.getSection() == kLayoutSection) return checkLayout(global, reporter);
  if (global.getSection() == kStaticSection) return checkBinding(global, reporter);
  if (global.isDeclaration() || global.getName().starts_with("llvm.")) return;
  Type *type = global.getValueType();
  std::string problem;
  if (isReference(global.getType())) {
    problem = global.isThreadLocal() ? "is a static object, which cannot be thread-local; keep a "
                                       "reference in a thread-local instead"
                                     : findLayoutProblem(type, global.getDataLayout());
  } else if (holdsReferences(type)) {
    problem = findSlotProblem(type, global.getDataLayout());
  }
  if (!problem.empty()) reporter.error(&global, quote(global.getName()) + " " + problem);
}

}  // namespace

void checkLoweredVersion(const Module &module, Reporter &reporter) {
  if (!isLowered(module)) return;
  const auto *version = mdconst::dyn_extract<ConstantInt>(module.getModuleFlag(kLoweredFlag));
  if (!version || !version->equalsInt(TENURE_ABI_VERSION)) {
    reporter.error(nullptr, "this module was lowered for version " +
                                (version ? toString(version->getValue(), 10, false) : "?") +
                                " of Tenure's ABI, not " + Twine(TENURE_ABI_VERSION) +
                                "; rebuild it from its source");
  }
}

void checkModule(const Module &module, const Description &collector, Reporter &reporter) {
  checkTarget(module, collector, reporter);
  checkOneCollector(module, collector, reporter);
  for (const Function &function : module) checkOperation(function, reporter);
  checkImmediates(module, collector, reporter);
  for (const GlobalVariable &global : module.globals()) checkGlobal(global, reporter);
}

}  // namespace tenure
