#include "tools/driver/older_text.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/TargetFolder.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "tools/driver/errors.h"
#include "tools/driver/stand_ins.h"
#include "transforms/support/diagnostics.h"
#include "transforms/support/managed_ir.h"

namespace tenure::driver {
namespace {

using namespace llvm;

absl::Status failureOf(const SMDiagnostic &error) {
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
  } else if (message.starts_with("Value referenced by initializer is an unsupported")) {
    stream << error.getFilename() << ": note: give the text that the same LLVM's llvm-dis writes";
  }
  return failure(text);
}

absl::Status failureAt(MemoryBufferRef file, const char *place, StringRef message) {
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(file), {});
  return failureOf(sources.GetMessage(SMLoc::getFromPointer(place), SourceMgr::DK_Error, message));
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
Value *compute(Function &standIn, BasicBlock::iterator place) {
  auto &call = cast<CallInst>(standIn.front().front());
  const DataLayout &layout = standIn.getDataLayout();
  bool mayFold = none_of(call.args(), holdsStandIn);
  IRBuilder<TargetFolder> folding(standIn.getContext(), TargetFolder(layout));
  IRBuilder<NoFolder> literal(standIn.getContext());
  IRBuilderBase &builder = mayFold ? static_cast<IRBuilderBase &>(folding) : literal;
  builder.SetInsertPoint(place);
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
absl::Status expand(Function &standIn) {
  standIn.removeDeadConstantUsers();
  convertUsersOfConstantsToInstructions({&standIn});
  DenseMap<Function *, Value *> values;
  for (Use &use : make_early_inc_range(standIn.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user) {
      Value *holder = use.getUser();
      while (!isa<GlobalValue>(holder) && !holder->use_empty()) holder = holder->user_back();
      return errorIn(standIn.getParent()->getModuleIdentifier(), "the value of ",
                     quote(holder->getName()),
                     " is not known until the program runs; compute it in a function");
    }
    Value *&value = values[user->getFunction()];
    if (!value) value = compute(standIn, user->getFunction()->getEntryBlock().begin());
    use.set(value);
  }
  return absl::OkStatus();
}

// LLVM gives each edge its own copy of an expression, but edges from one block must agree.
void joinEdges(Module &module) {
  for (Function &function : module) {
    for (PHINode *phi : collect<PHINode>(function)) {
      SmallDenseMap<BasicBlock *, Value *> values;
      for (Use &use : phi->incoming_values()) {
        use.set(values.try_emplace(phi->getIncomingBlock(use), use).first->second);
      }
    }
  }
}

absl::Status replaceStandIns(Module &module, MemoryBufferRef file) {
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
    if (absl::Status status = expand(*standIn); !status.ok()) return status;
    standIn->eraseFromParent();
  }
  if (!unfolded.empty()) joinEdges(module);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Module>> parseAnyVersion(MemoryBufferRef file, LLVMContext &context,
                                                        const ParserCallbacks &callbacks) {
  bool isText = identify_magic(file.getBuffer()) != file_magic::bitcode;
  std::optional<Patchwork> patched =
      isText ? withStandIns(file.getBuffer(), context) : std::nullopt;
  if (size_t name = patched ? file.getBuffer().find(("@" + kStandIn).str()) : StringRef::npos;
      name != StringRef::npos) {
    return failureAt(file, file.getBufferStart() + name, "this name is reserved; choose another");
  }
  SMDiagnostic error;
  std::unique_ptr<Module> module =
      parseIR(patched ? MemoryBufferRef(patched->text(), file.getBufferIdentifier()) : file, error,
              context, callbacks);
  if (!module && patched && error.getLoc().isValid()) {
    const char *place = patched->originOf(error.getLoc().getPointer() - patched->text().data());
    return failureAt(file, place, error.getMessage());
  }
  if (!module) return failureOf(error);
  if (!patched) return module;
  if (absl::Status status = replaceStandIns(*module, file); !status.ok()) return status;
  return module;
}

}  // namespace tenure::driver
