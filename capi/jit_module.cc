#include "capi/jit_module.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/packed.h"

namespace tenure::capi {
namespace {

using namespace llvm;

// With the attributes that change how it is passed. To native code, a reference is a pointer.
void spell(raw_ostream &stream, const Type &type, AttributeSet attributes) {
  if (type.isPointerTy()) {
    stream << "ptr";
  } else {
    type.print(stream, false, true);
  }
  for (auto kind : {Attribute::ByVal, Attribute::StructRet, Attribute::SExt, Attribute::ZExt}) {
    if (attributes.hasAttribute(kind)) stream << " " << Attribute::getNameFromAttrKind(kind);
  }
}

std::string typeOf(const GlobalValue &value) {
  const auto *function = dyn_cast_or_null<Function>(value.getAliaseeObject());
  if (!function) return "";
  std::string text;
  raw_string_ostream stream(text);
  AttributeList attributes = function->getAttributes();
  spell(stream, *function->getReturnType(), attributes.getRetAttrs());
  ListSeparator comma;
  stream << " (";
  for (const Argument &argument : function->args())
    spell(stream << comma, *argument.getType(), attributes.getParamAttrs(argument.getArgNo()));
  if (function->isVarArg()) stream << comma << "...";
  stream << ")";
  return text;
}

std::string whyNoAddress(const GlobalValue &value) {
  if (value.isThreadLocal()) return "it is a thread-local; reach it through a function";
  const auto *function = dyn_cast_or_null<Function>(value.getAliaseeObject());
  if (!function) return "";
  std::string remedy = "; call it from a C function that takes numbers, raw pointers or handles";
  if (function->getCallingConv() != CallingConv::C)
    return "its calling convention is not C's" + remedy;
  auto isManaged = [](const Argument &argument) {
    Type *inMemory = argument.getPointeeInMemoryValueType();
    return holdsReferences(inMemory ? inMemory : argument.getType());
  };
  if (holdsReferences(function->getReturnType()) || any_of(function->args(), isManaged))
    return "it takes or returns a reference" + remedy;
  return "";
}

bool isCalledAsManaged(const GlobalValue &value) {
  return any_of(value.users(), [&](const User *user) {
    const auto *call = dyn_cast<CallBase>(user);
    return call && call->getCalledOperand() == &value && classify(*call) == CallKind::kManaged;
  });
}

GlobalValue *declareLike(GlobalValue &value) {
  Module &module = *value.getParent();
  if (auto *type = dyn_cast<FunctionType>(value.getValueType())) {
    Function *function = Function::Create(type, GlobalValue::ExternalLinkage, "", module);
    if (const auto *model = dyn_cast_or_null<Function>(value.getAliaseeObject())) {
      function->setCallingConv(model->getCallingConv());
      if (model->getFunctionType() == type) function->setAttributes(model->getAttributes());
      if (model->hasGC()) function->setGC(model->getGC());
    }
    return function;
  }
  return new GlobalVariable(module, value.getValueType(), false, GlobalValue::ExternalLinkage,
                            nullptr, "", nullptr, value.getThreadLocalMode(),
                            value.getAddressSpace());
}

// An alias needs a definition, so one that has any stays behind for them.
void makeDeclaration(GlobalValue &value) {
  GlobalValue *declaration = declareLike(value);
  declaration->takeName(&value);
  value.replaceUsesWithIf(declaration, [](Use &use) { return !isa<GlobalAlias>(use.getUser()); });
  value.setLinkage(GlobalValue::PrivateLinkage);
  if (auto *object = dyn_cast<GlobalObject>(&value)) object->setComdat(nullptr);
  if (value.use_empty()) value.eraseFromParent();
}

}  // namespace

Symbols::Symbols(const Module &module) {
  for (const GlobalValue &value : module.global_values()) {
    if (value.hasLocalLinkage() || value.hasAppendingLinkage()) continue;
    if (!value.isDeclarationForLinker()) {
      defined[value.getName()] = {typeOf(value), whyNoAddress(value),
                                  value.getSection() == kLayoutSection};
    } else if (!value.use_empty()) {
      imported[value.getName()] = {typeOf(value), isCalledAsManaged(value)};
    }
  }
}

Error checkForJit(const Module &module) {
  const std::string &path = module.getModuleIdentifier();
  if (isLowered(module) || isPacked(module))
    return errorIn(path, "this is compiled already; give the JIT the IR that it came from");
  for (const GlobalValue &value : module.global_values()) {
    std::string name = quote(value.getName());
    if (isa<GlobalIFunc>(value))
      return errorIn(path, name + " is an ifunc, which a JIT lacks; use a function pointer");
    if (isa<GlobalAlias>(value) && value.isThreadLocal())
      return errorIn(path, name + " is an alias of a thread-local, which a JIT lacks; use that");
    for (const char *section : {".ctors", ".init_array", ".preinit_array"}) {
      if (!value.getSection().starts_with(section)) continue;
      return errorIn(path, name + " is in " + section +
                               ", which a JIT does not run; make its function a constructor");
    }
  }
  return Error::success();
}

Error yieldToEarlier(Module &module, function_ref<bool(StringRef)> isDefined) {
  std::vector<GlobalValue *> yielding;
  for (GlobalValue &value : module.global_values()) {
    if (value.hasLocalLinkage() || value.isDeclarationForLinker() ||
        value.getSection() == kLayoutSection || !isDefined(value.getName())) {
      continue;
    }
    if (!value.isWeakForLinker()) {
      return errorIn(module.getModuleIdentifier(),
                     quote(value.getName()) +
                         " is defined already; rename it, or remove the module that has it");
    }
    yielding.push_back(&value);
  }
  for (GlobalValue *value : reverse(yielding)) makeDeclaration(*value);
  return Error::success();
}

bool gatherConstructors(Module &module, const std::string &name) {
  std::vector<std::pair<uint64_t, Constant *>> constructors;  // Each with its priority.
  GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (list && list->hasInitializer()) {
    for (Value *operand : list->getInitializer()->operand_values()) {
      auto *entry = cast<Constant>(operand);
      Constant *callee = entry->getAggregateElement(1);
      if (callee->isNullValue()) continue;
      constructors.emplace_back(entry->getAggregateElement(0U)->getUniqueInteger().getZExtValue(),
                                callee);
    }
  }
  for (const char *each : {"llvm.global_ctors", "llvm.global_dtors"}) {
    if (GlobalVariable *variable = module.getNamedGlobal(each)) variable->eraseFromParent();
  }
  if (constructors.empty()) return false;
  stable_sort(constructors, less_first());

  IRBuilder<> builder(module.getContext());
  Type *parameters[] = {builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy()};
  Function *all = Function::Create(FunctionType::get(builder.getVoidTy(), parameters, false),
                                   GlobalValue::ExternalLinkage, name, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", all));
  // The loader passes these whatever a constructor's type is. LLVM must not see such a call's
  // callee.
  Value *slot = builder.CreateAlloca(builder.getPtrTy());
  SmallVector<Value *> arguments(make_pointer_range(all->args()));
  for (Constant *callee : make_second_range(constructors)) {
    builder.CreateStore(callee, slot, true);
    builder.CreateCall(all->getFunctionType(), builder.CreateLoad(builder.getPtrTy(), slot, true),
                       arguments);
  }
  builder.CreateRetVoid();
  return true;
}

}  // namespace tenure::capi
