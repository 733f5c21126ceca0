// Readies packed modules, which may have been linked with each other and with native ones, for the
// optimizer and the lowering.
//
// Each file was verified and protected alone, so its code may be inlined into any other's, but
// for:
// - A function from a native file, which nothing has protected.
// - The callee of a leaf call, if it has a loop or a call. Those would become safepoints, at which
//   the caller may hold an object's address.
//
// The pipeline then runs again the protections that concern more than one file.

#include "collector/strategy.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/non_integral.h"
#include "transforms/ir/packed.h"
#include "transforms/passes.h"

namespace tenure {
namespace {

using namespace llvm;

void checkLinked(const Module &module, Reporter &reporter) {
  const auto *version =
      mdconst::dyn_extract_or_null<ConstantInt>(module.getModuleFlag(kPackedFlag));
  if (isPacked(module) && (!version || !version->equalsInt(kPackedVersion))) {
    return reporter.error(nullptr,
                          "this bitcode is from another release of Tenure; rebuild it from its "
                          "source");
  }
  if (isLowered(module)) {
    return reporter.error(nullptr,
                          "lowered IR cannot be linked with managed bitcode; compile it to an "
                          "object, with -fno-lto");
  }
  checkCollectorNames(module, reporter);
  auto unprotected = find_if(module, [](const Function &each) { return collectorOf(each); });
  if (!reporter.hasErrors() && (!isPacked(module) || unprotected != module.end())) {
    reporter.error(unprotected == module.end() ? nullptr : &*unprotected,
                   "this managed code has come to the link without Tenure's passes; compile it "
                   "with the flags of `tenure config --cflags`");
  }
}

void dropUnpackingSymbol(Module &module) {
  GlobalVariable *symbol = module.getNamedGlobal(kUnpackingSymbol);
  if (!symbol) return;
  SmallSetVector<User *, 8> holders(from_range, symbol->users());
  removeFromUsedLists(module, [&](Constant *used) { return holders.contains(used); });
  for (User *holder : holders) {
    auto *global = dyn_cast<GlobalVariable>(holder);
    if (global) global->setInitializer(Constant::getNullValue(global->getValueType()));
  }
  if (symbol->use_empty()) symbol->eraseFromParent();
}

bool isStraight(const Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
  FindFunctionBackedges(function, edges);
  return edges.empty() && none_of(instructions(function), [](const Instruction &each) {
           const auto *call = dyn_cast<CallBase>(&each);
           const Function *callee = call ? call->getCalledFunction() : nullptr;
           return isSafepoint(each) || (callee && !callee->isDeclaration());
         });
}

bool isForeign(const Function &function) {
  return !function.isDeclaration() && !function.hasFnAttribute(kFileAttribute);
}

// While its address is taken, the optimizer moves none of its loads to its callers either.
void keepForeignCodeOut(Module &module) {
  SmallVector<GlobalValue *> called;
  for (Function &function : module) {
    if (!isForeign(function)) continue;
    bool isCalled = any_of(function.users(), [](const User *user) {
      return isa<CallBase>(user) && !isForeign(*cast<CallBase>(user)->getFunction());
    });
    if (isCalled || function.hasAddressTaken()) neverInline(function);
    if (isCalled && !function.isDeclarationForLinker()) called.push_back(&function);
  }
  appendToCompilerUsed(module, called);
}

void restoreCalls(Module &module, StringRef collector) {
  DenseMap<const Function *, bool> straight;
  for (Function &function : module) {
    if (isForeign(function)) continue;
    for (CallBase *call : collect<CallBase>(function)) {
      auto *callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
      if (!callee) continue;
      if (call->getAttributes().hasFnAttr(kManagedAttribute)) {
        call->removeFnAttr(kManagedAttribute);
        if (callee->isDeclaration()) callee->setGC(collector.str());
      }
      if (callee->isDeclaration() || !call->hasFnAttr(kLeafAttribute) ||
          callee->getFnAttribute(kFileAttribute) == function.getFnAttribute(kFileAttribute)) {
        continue;
      }
      auto [known, isNew] = straight.try_emplace(callee);
      if (isNew) known->second = isStraight(*callee);
      if (!known->second) call->setIsNoInline();
    }
  }
}

void eraseFlag(Module &module, StringRef name) {
  NamedMDNode *flags = module.getModuleFlagsMetadata();
  SmallVector<MDNode *> all(flags->operands());
  flags->clearOperands();
  for (MDNode *flag : all) {
    if (cast<MDString>(flag->getOperand(1))->getString() != name) flags->addOperand(flag);
  }
}

}  // namespace

bool unpack(Module &module, bool isAtLink) {
  if (!isPacked(module) && !(isAtLink && collectorOf(module))) return false;
  Reporter reporter(module);
  checkLinked(module, reporter);
  if (isPacked(module)) eraseFlag(module, kPackedFlag);
  const Description *collector = collectorOf(module);
  if (!collector && !reporter.hasErrors())
    reporter.error(nullptr, "this bitcode names no collector; rebuild it from its source");
  dropUnpackingSymbol(module);
  reporter.finish();
  if (reporter.hasErrors()) return true;

  for (Function &function : module) {
    if (function.hasFnAttribute(kManagedAttribute)) function.setGC(collector->name);
    function.removeFnAttr(kManagedAttribute);
  }
  makeReferencesNonIntegral(module);
  restoreCalls(module, collector->name);
  keepForeignCodeOut(module);
  return true;
}

}  // namespace tenure
