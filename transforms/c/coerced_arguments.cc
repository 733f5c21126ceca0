#include "transforms/c/coerced_arguments.h"

#include "llvm/IR/IntrinsicInst.h"
#include "transforms/analysis/places.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/target/target.h"
#include "transforms/verify/state_claims.h"

namespace tenure {
namespace {

using namespace llvm;

// clang marks an integer of the program's own as noundef, and a struct never.
bool mayBeCoerced(const Type *type, AttributeList attributes, unsigned index,
                  const Module &module) {
  std::optional<unsigned> first = firstCoercedArgument(module.getTargetTriple());
  return first && index >= *first && type->isIntegerTy(64) &&
         !attributes.hasParamAttr(index, Attribute::NoUndef);
}

bool isReferenceAt(const Value *address, const DataLayout &layout) {
  std::optional<Place> place = declaredPlace(address, layout);
  if (!place) place = addressedPlace(address, layout);
  return place && place->kindAt(0, layout) != SlotKind::kData;
}

// clang casts the struct's member, or loads the whole struct.
void retypeArgument(Use &argument) {
  auto *integer = dyn_cast<Instruction>(argument);
  if (isa_and_present<PtrToIntInst>(integer) && isReference(integer->getOperand(0)->getType())) {
    argument = integer->getOperand(0);
    if (integer->use_empty()) integer->eraseFromParent();
  } else if (isa_and_present<LoadInst>(integer) && integer->hasOneUse() &&
             isReferenceAt(integer->getOperand(0), integer->getDataLayout())) {
    integer->mutateType(referenceType(integer->getContext()));
  }
}

void retypeCall(CallBase &call) {
  FunctionType *type = call.getFunctionType();
  SmallVector<Type *> parameters(type->params());
  for (auto [index, parameter] : enumerate(parameters)) {
    if (!mayBeCoerced(parameter, call.getAttributes(), index, *call.getModule())) continue;
    retypeArgument(call.getArgOperandUse(index));
    parameter = call.getArgOperand(index)->getType();
  }
  call.mutateFunctionType(FunctionType::get(type->getReturnType(), parameters, type->isVarArg()));
}

// Its one use puts it in the parameter's variable, after a cast or as a whole.
bool isCoercedReference(const Argument &parameter) {
  const Function &function = *parameter.getParent();
  if (!mayBeCoerced(parameter.getType(), function.getAttributes(), parameter.getArgNo(),
                    *function.getParent()) ||
      !parameter.hasOneUse()) {
    return false;
  }
  const User *user = parameter.user_back();
  if (isa<StoreInst>(user)) return isReferenceAt(user->getOperand(1), function.getDataLayout());
  return isa<IntToPtrInst>(user) && isReference(user->getType());
}

void retypeDefinition(Function &original) {
  if (none_of(original.args(), isCoercedReference)) return;
  SmallVector<Type *> parameters = map_to_vector(original.args(), [](const Argument &each) {
    return isCoercedReference(each) ? referenceType(each.getContext()) : each.getType();
  });
  Function *function =
      Function::Create(FunctionType::get(original.getReturnType(), parameters, original.isVarArg()),
                       original.getLinkage(), "", original.getParent());
  function->copyAttributesFrom(&original);
  function->setComdat(original.getComdat());
  function->copyMetadata(&original, 0);
  function->takeName(&original);
  function->splice(function->end(), &original);
  for (auto [from, to] : zip(original.args(), function->args())) {
    if (from.getType() == to.getType()) {
      from.replaceAllUsesWith(&to);
      continue;
    }
    to.addAttr(Attribute::get(to.getContext(), kCoercedAttribute));
    if (auto *store = dyn_cast<StoreInst>(from.user_back())) {
      store->setOperand(0, &to);
    } else {
      from.user_back()->replaceAllUsesWith(&to);
      cast<Instruction>(from.user_back())->eraseFromParent();
    }
  }
  original.replaceAllUsesWith(function);
  original.eraseFromParent();
}

}  // namespace

void retypeCoercedArguments(Module &module) {
  for (Function *function : managedFunctions(module)) {
    for (CallBase *call : collect<CallBase>(*function)) {
      if (!call->isInlineAsm() && !isa<IntrinsicInst>(call)) retypeCall(*call);
    }
    retypeDefinition(*function);
  }
}

}  // namespace tenure
