#include "capi/jit_module.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "transforms/ir/managed_ir.h"

namespace tenure::capi {
namespace {

using namespace llvm;

// A pointer that stands for a value in memory says so, lest a caller take it for a plain one.
std::string spell(const Function &function) {
  std::string text;
  raw_string_ostream stream(text);
  function.getReturnType()->print(stream, false, true);
  ListSeparator comma;
  stream << " (";
  for (const Argument &argument : function.args()) {
    argument.getType()->print(stream << comma, false, true);
    if (argument.hasByValAttr()) stream << " byval";
    if (argument.hasStructRetAttr()) stream << " sret";
  }
  if (function.isVarArg()) stream << comma << "...";
  stream << ")";
  return text;
}

std::string whyManaged(const Function &function) {
  if (function.getCallingConv() != CallingConv::C) return "its calling convention is not C's";
  auto isManaged = [](const Argument &argument) {
    Type *inMemory = argument.getPointeeInMemoryValueType();
    return holdsReferences(inMemory ? inMemory : argument.getType());
  };
  if (holdsReferences(function.getReturnType()) || any_of(function.args(), isManaged))
    return "it takes or returns a reference";
  return "";
}

}  // namespace

Symbols::Symbols(const Module &module) {
  for (const GlobalValue &value : module.global_values()) {
    if (value.hasLocalLinkage() || value.hasAppendingLinkage()) continue;
    if (value.isDeclarationForLinker()) {
      if (!value.use_empty()) imported.insert(value.getName());
      continue;
    }
    Definition &definition = defined[value.getName()];
    definition.isLayout = value.getSection() == kLayoutSection;
    if (const auto *function = dyn_cast_or_null<Function>(value.getAliaseeObject())) {
      definition.type = spell(*function);
      definition.whyManaged = whyManaged(*function);
    }
  }
}

bool gatherConstructors(Module &module, const std::string &name) {
  std::vector<orc::CtorDtorIterator::Element> constructors;
  for (orc::CtorDtorIterator::Element each : orc::getConstructors(module)) {
    if (each.Func) constructors.push_back(each);
  }
  for (const char *list : {"llvm.global_ctors", "llvm.global_dtors"}) {
    if (GlobalVariable *variable = module.getNamedGlobal(list)) variable->eraseFromParent();
  }
  if (constructors.empty()) return false;
  stable_sort(constructors, [](auto &one, auto &other) { return one.Priority < other.Priority; });
  IRBuilder<> builder(module.getContext());
  FunctionType *type = FunctionType::get(builder.getVoidTy(), false);
  Function *all = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", all));
  for (const auto &each : constructors)
    builder.CreateCall(type, each.Func)->setCallingConv(each.Func->getCallingConv());
  builder.CreateRetVoid();
  return true;
}

}  // namespace tenure::capi
