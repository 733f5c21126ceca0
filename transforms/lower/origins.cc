#include "transforms/lower/origins.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/places.h"

namespace tenure {
namespace {

using namespace llvm;

// Keeps the work for one value constant.
constexpr size_t kMaxSources = 256;

bool addArguments(const Argument &parameter, SmallVectorImpl<const Value *> &sources) {
  const Function &function = *parameter.getParent();
  if (parameter.hasPointeeInMemoryValueAttr() || function.hasNUsesOrMore(kMaxSources)) return false;
  bool areAll = function.hasLocalLinkage();
  for (const Use &use : function.uses()) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    bool isDirect = call && call->isCallee(&use) && call->getCalledFunction() == &function;
    if (isDirect) sources.push_back(call->getArgOperand(parameter.getArgNo()));
    areAll &= isDirect;
  }
  return areAll;
}

}  // namespace

const OriginAnalysis::Origins &OriginAnalysis::ofMemory(const Value *pointer) {
  auto [entry, isNew] = memories_.try_emplace(baseOf(pointer));
  if (isNew) entry->second = search(entry->first, true);
  return entry->second;
}

const OriginAnalysis::Origins &OriginAnalysis::ofValue(const Value *value) {
  auto [entry, isNew] = values_.try_emplace(value);
  if (isNew) entry->second = search(value, false);
  return entry->second;
}

OriginAnalysis::Origins OriginAnalysis::search(const Value *start, bool passesOffsets) {
  Origins origins;
  SmallPtrSet<const Value *, 16> seen;
  SmallVector<const Value *, 16> sources = {start};
  for (size_t next = 0; next < sources.size(); ++next) {
    const Value *value = passesOffsets ? baseOf(sources[next]) : sources[next];
    if (isa<ConstantPointerNull, UndefValue>(value) || !seen.insert(value).second) continue;
    if (sources.size() > kMaxSources || !addSources(*value, sources)) origins.push_back(value);
  }
  return origins;
}

bool OriginAnalysis::addSources(const Value &value, SmallVectorImpl<const Value *> &sources) {
  auto add = [&](const auto &values) {
    if (static_cast<size_t>(size(values)) > kMaxSources) return false;
    for (const Value *each : values) sources.push_back(each);
    return true;
  };
  if (isa<PHINode, FreezeInst>(value)) return add(cast<User>(value).operands());
  if (const auto *choice = dyn_cast<SelectInst>(&value)) return add(drop_begin(choice->operands()));
  if (const auto *parameter = dyn_cast<Argument>(&value)) return addArguments(*parameter, sources);
  if (const auto *load = dyn_cast<LoadInst>(&value)) {
    if (!isa<AllocaInst, GlobalVariable>(load->getPointerOperand())) return false;
    const Variable &variable = variableAt(*load->getPointerOperand());
    auto hasSameType = [&](const Value *stored) { return stored->getType() == load->getType(); };
    return variable.values.size() <= kMaxSources && all_of(variable.values, hasSameType) &&
           add(variable.values) && variable.hasNoOthers;
  }
  const auto *call = dyn_cast<CallBase>(&value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() && add(resultsOf(*callee)) && !callee->isInterposable();
}

const OriginAnalysis::Variable &OriginAnalysis::variableAt(const Value &address) {
  auto [entry, isNew] = variables_.try_emplace(&address);
  Variable &variable = entry->second;
  if (!isNew) return variable;
  if (const auto *global = dyn_cast<GlobalVariable>(&address)) {
    variable.hasNoOthers = global->hasLocalLinkage() && !global->isExternallyInitialized();
    if (global->hasInitializer()) variable.values.push_back(global->getInitializer());
  }
  for (const Use &use : address.uses()) {
    const auto *store = dyn_cast<StoreInst>(use.getUser());
    if (store && use.getOperandNo() == StoreInst::getPointerOperandIndex()) {
      variable.values.push_back(store->getValueOperand());
    } else if (!isa<LoadInst, LifetimeIntrinsic>(use.getUser())) {
      variable.hasNoOthers = false;
    }
  }
  return variable;
}

const SmallVector<const Value *, 2> &OriginAnalysis::resultsOf(const Function &function) {
  auto [entry, isNew] = results_.try_emplace(&function);
  if (!isNew) return entry->second;
  for (const BasicBlock &block : function) {
    if (const auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
      entry->second.push_back(exit->getReturnValue());
  }
  return entry->second;
}

}  // namespace tenure
