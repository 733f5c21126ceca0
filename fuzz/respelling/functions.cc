// Respellings that move code from one function to another.

#include "fuzz/respelling/contract.h"
#include "fuzz/respelling/respellings.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "transforms/ir/managed_ir.h"

namespace tenure::fuzz {
namespace {

using namespace llvm;

// Inlining stops when a function has this many instructions.
constexpr unsigned kLargeFunction = 600;

// Whether the instruction means the same in a callee.
bool mayOutline(const Instruction &instruction) {
  if (isa<PHINode, AllocaInst>(instruction) || instruction.isEHPad() || instruction.isTerminator())
    return false;
  const auto *call = dyn_cast<CallInst>(&instruction);
  return !call ||
         !(call->isMustTailCall() || call->canReturnTwice() || call->isLifetimeStartOrEnd() ||
           is_contained({Intrinsic::stacksave, Intrinsic::stackrestore, Intrinsic::gcroot},
                        call->getIntrinsicID()));
}

// Makes a function of consecutive instructions, unless one of their values must stay in its own.
// Those that are used later come back as the members of its result.
void outline(ArrayRef<Instruction *> run) {
  auto isInside = [&](const Value *value) { return is_contained(run, value); };
  SmallVector<Use *> inputs, outputs;
  for (Instruction *instruction : run) {
    for (Use &use : instruction->operands()) {
      if (isa<Instruction, Argument>(use) && !isInside(use)) inputs.push_back(&use);
    }
    for (Use &use : instruction->uses()) {
      if (!isInside(use.getUser())) outputs.push_back(&use);
    }
  }
  SetVector<Value *> arguments, results;
  for (Use *use : concat<Use *>(inputs, outputs)) {
    if (!mayCrossFunctions(*use)) return;
    (isInside(*use) ? results : arguments).insert(*use);
  }

  Function *caller = run.front()->getFunction();
  auto typesOf = [](const SetVector<Value *> &values) {
    return map_to_vector(values, [](Value *value) { return value->getType(); });
  };
  Type *resultType = StructType::get(caller->getContext(), typesOf(results));
  Function *callee =
      Function::Create(FunctionType::get(resultType, typesOf(arguments), false),
                       GlobalValue::InternalLinkage, "outlined", caller->getParent());
  callee->setGC(caller->getGC());
  callee->addFnAttr(Attribute::NoInline);

  auto indexIn = [](const SetVector<Value *> &values, Value *value) -> unsigned {
    return find(values, value) - values.begin();
  };
  IRBuilder<> builder(run.back()->getNextNode());
  Value *call = builder.CreateCall(callee, arguments.getArrayRef());
  for (Use *use : outputs) use->set(builder.CreateExtractValue(call, indexIn(results, *use)));
  for (Use *use : inputs) use->set(callee->getArg(indexIn(arguments, *use)));

  BasicBlock *body = BasicBlock::Create(caller->getContext(), "", callee);
  for (Instruction *instruction : run) instruction->moveBefore(*body, body->end());
  builder.SetInsertPoint(body);
  Value *result = Constant::getNullValue(resultType);
  for (auto [index, value] : enumerate(results)) {
    result = builder.CreateInsertValue(result, value, index);
  }
  builder.CreateRet(result);
}

}  // namespace

// In registers, more of a function's values may go to another.
void promoteVariables(Module &module, Choices &choices, int rarity) {
  for (Function *function : functionsToRespell(module)) {
    DominatorTree dominators(*function);
    auto isChosen = [&](const AllocaInst &slot) {
      return slot.isStaticAlloca() && isAllocaPromotable(&slot) && choices.oneIn(rarity);
    };
    PromoteMemToReg(collect<AllocaInst>(*function, isChosen), dominators);
  }
}

void inlineCalls(Module &module, Choices &choices, int rarity) {
  for (Function *function : functionsToRespell(module)) {
    for (CallBase *call : collect<CallBase>(*function)) {
      Function *callee = call->getCalledFunction();
      if (!callee || callee->isDeclaration() || callee->isPresplitCoroutine() ||
          !choices.oneIn(rarity) || !isInlineViable(*callee).isSuccess() ||
          function->getInstructionCount() + callee->getInstructionCount() > kLargeFunction) {
        continue;
      }
      InlineFunctionInfo info;
      (void)InlineFunction(*call, info, /*MergeAttributes=*/false, nullptr,
                           /*InsertLifetime=*/choices.flip());
    }
  }
}

void outlineStatements(Module &module, Choices &choices, int rarity) {
  for (Function *function : functionsToRespell(module)) {
    DenseSet<const Instruction *> addressRegions = findAddressRegions(*function);
    SmallVector<Instruction *> all = collect<Instruction>(*function);
    for (ArrayRef<Instruction *> left = all; !left.empty();) {
      ArrayRef<Instruction *> run =
          left.take_front(choices.between(1, 12)).take_while([](const Instruction *each) {
            return mayOutline(*each);
          });
      left = left.drop_front(std::max<size_t>(run.size(), 1));
      // A call is a safepoint at each end, and an address may be taken and used up between them.
      if (!run.empty() && choices.oneIn(rarity) && !addressRegions.contains(run.front()) &&
          !addressRegions.contains(left.front())) {
        outline(run);
      }
    }
  }
}

}  // namespace tenure::fuzz
