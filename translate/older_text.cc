#include "translate/older_text.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/TargetFolder.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/SourceMgr.h"
#include "translate/stand_ins.h"

namespace tenure {
namespace {

using namespace llvm;

Error failureOf(const SMDiagnostic &error) {
  std::string text;
  raw_string_ostream stream(text);
  error.print(nullptr, stream, false);
  StringRef message = error.getMessage();
  auto note = [&](StringRef advice) {
    stream << error.getFilename() << ':' << error.getLineNo() << ": note: " << advice;
  };
  if (message.ends_with("constexprs are no longer supported")) {
    note("use an instruction, or give bitcode from the LLVM that wrote this");
  } else if (message.starts_with("cannot take address of numeric label") ||
             error.getLineContents().substr(error.getColumnNo()).starts_with("x86_mmx")) {
    note("give bitcode from the LLVM that wrote this");
  }
  return createStringError(StringRef(text).rtrim());
}

bool isStandIn(const Value &value) {
  const auto *function = dyn_cast<Function>(&value);
  return function && function->getName().starts_with(kStandIn) &&
         function->hasFnAttribute("opcode");
}

// Then it must not be folded, since LLVM takes a function's address to be aligned and not null.
bool holdsStandIn(const Value *value) {
  return isStandIn(*value) || (isa<ConstantExpr, ConstantAggregate>(value) &&
                               any_of(cast<User>(value)->operand_values(), holdsStandIn));
}

// The value of a stand-in, as a pointer. It is null if the operands do not suit the opcode.
Value *compute(Function &standIn, BasicBlock::iterator position) {
  auto &call = cast<CallInst>(standIn.front().front());
  const DataLayout &layout = standIn.getDataLayout();
  bool mayFold = none_of(call.args(), holdsStandIn);
  IRBuilder<TargetFolder> folding(standIn.getContext(), TargetFolder(layout));
  IRBuilder<NoFolder> literal(standIn.getContext());
  IRBuilderBase &builder = mayFold ? static_cast<IRBuilderBase &>(folding) : literal;
  builder.SetInsertPoint(position);
  SmallVector<Value *> operands;
  for (Value *operand : call.args()) {
    if (!isa<Constant>(operand)) return nullptr;
    operands.push_back(mayFold ? ConstantFoldConstant(cast<Constant>(operand), layout) : operand);
  }
  Type *type = operands.pop_back_val()->getType();
  auto opcode = static_cast<unsigned>(standIn.getFnAttributeAsParsedInteger("opcode"));
  Value *first = operands.front(), *last = operands.back(), *result = nullptr;
  if (Instruction::isCast(opcode)) {
    auto kind = static_cast<Instruction::CastOps>(opcode);
    if (CastInst::castIsValid(kind, first, type)) result = builder.CreateCast(kind, first, type);
  } else if (opcode == Instruction::Select) {
    if (operands.size() == 3 && !SelectInst::areInvalidOperands(first, operands[1], last)) {
      result = builder.CreateSelect(first, operands[1], last);
    }
  } else if (operands.size() != 2 || first->getType() != last->getType()) {
    return nullptr;
  } else if (opcode == Instruction::ICmp) {
    for (CmpInst::Predicate predicate : ICmpInst::predicates()) {
      if (first->getType()->isIntOrPtrTy() &&
          CmpInst::getPredicateName(predicate) ==
              standIn.getFnAttribute("predicate").getValueAsString()) {
        result = builder.CreateICmp(predicate, first, last);
      }
    }
  } else if (type->isIntegerTy() && first->getType() == type) {
    result = builder.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), first, last);
  }
  if (!result || result->getType() != type) return nullptr;
  return type->isPointerTy() ? result : builder.CreateIntToPtr(result, standIn.getType());
}

// Computes it once in each function that uses it. None of these operations can trap.
Error expand(Function &standIn) {
  standIn.removeDeadConstantUsers();
  convertUsersOfConstantsToInstructions({&standIn});
  DenseMap<Function *, Value *> values;
  for (Use &use : make_early_inc_range(standIn.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user) {
      Value *holder = use.getUser();
      while (!isa<GlobalValue>(holder) && !holder->use_empty()) holder = holder->user_back();
      return createStringError(standIn.getParent()->getModuleIdentifier() +
                               ": error: the value of '" + holder->getName() +
                               "' is not known until the program runs; compute it in a function");
    }
    Value *&value = values[user->getFunction()];
    if (!value) value = compute(standIn, user->getFunction()->getEntryBlock().begin());
    use.set(value);
  }
  return Error::success();
}

// LLVM gives each edge its own copy of an expression, but edges from one block must agree.
void joinEdges(Module &module) {
  for (Function &function : module) {
    for (BasicBlock &block : function) {
      for (PHINode &phi : block.phis()) {
        SmallDenseMap<BasicBlock *, Value *> values;
        for (Use &use : phi.incoming_values()) {
          use.set(values.try_emplace(phi.getIncomingBlock(use), use).first->second);
        }
      }
    }
  }
}

Error replaceStandIns(Module &module, MemoryBufferRef file) {
  // An expression's stand-in is defined after those of its operands.
  SmallVector<Function *> unfolded;
  for (Function &standIn : make_early_inc_range(module)) {
    if (!isStandIn(standIn)) continue;
    Value *value = compute(standIn, standIn.front().getTerminator()->getIterator());
    if (!value) {
      StringRef rest = file.getBuffer().substr(standIn.getFnAttributeAsParsedInteger("offset"));
      return failureAt(file, rest.begin(), "this constant expression has the wrong operands");
    }
    if (!isa<Constant>(value)) {
      unfolded.push_back(&standIn);
      continue;
    }
    standIn.replaceAllUsesWith(value);
    standIn.eraseFromParent();
  }
  for (Function *standIn : reverse(unfolded)) {
    if (Error error = expand(*standIn)) return error;
    standIn->eraseFromParent();
  }
  if (!unfolded.empty()) joinEdges(module);
  return Error::success();
}

}  // namespace

Error failureAt(MemoryBufferRef file, const char *position, const Twine &message) {
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(file), {});
  return failureOf(
      sources.GetMessage(SMLoc::getFromPointer(position), SourceMgr::DK_Error, message));
}

Expected<std::unique_ptr<Module>> parseAnyVersion(MemoryBufferRef file, LLVMContext &context,
                                                  DataLayoutCallbackTy chooseLayout) {
  std::optional<Patchwork> patched = withStandIns(file.getBuffer(), context);
  if (size_t name = patched ? file.getBuffer().find(("@" + kStandIn).str()) : StringRef::npos;
      name != StringRef::npos) {
    return failureAt(file, file.getBufferStart() + name, "this name is reserved; choose another");
  }
  StringRef text = patched ? StringRef(patched->text()) : file.getBuffer();
  auto module = std::make_unique<Module>(file.getBufferIdentifier(), context);
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text, file.getBufferIdentifier()), {});
  SMDiagnostic problem;
  if (LLParser(text, sources, problem, module.get(), nullptr, context)
          .Run(/*UpgradeDebugInfo=*/false, chooseLayout)) {
    if (!patched || !problem.getLoc().isValid()) return failureOf(problem);
    return failureAt(file, patched->originOf(problem.getLoc().getPointer() - text.data()),
                     problem.getMessage());
  }
  if (!patched) return module;
  if (Error error = replaceStandIns(*module, file)) return error;
  return module;
}

}  // namespace tenure
