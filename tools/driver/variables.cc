#include "tools/driver/variables.h"

#include "dialect/dialect.h"
#include "llvm/IR/Instructions.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "tools/driver/debug_types.h"

using namespace mlir;

namespace tenure::driver {
namespace {

constexpr StringLiteral kMarkFunction = "tenure.variable";

StringRef writtenName(Value value, const AsmParserState &text) {
  SMRange range;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    const auto *block = text.getBlockDef(argument.getOwner());
    if (block && argument.getArgNumber() < block->arguments.size())
      range = block->arguments[argument.getArgNumber()].loc;
  } else if (const auto *op = text.getOpDef(value.getDefiningOp())) {
    for (const auto &group : op->resultGroups) {
      if (group.startIndex == cast<OpResult>(value).getResultNumber()) range = group.definition.loc;
    }
  }
  if (!range.isValid()) return "";
  StringRef name(range.Start.getPointer(), range.End.getPointer() - range.Start.getPointer());
  return name.consume_front("%") && !llvm::all_of(name, llvm::isDigit) ? name : "";
}

StringRef nameOf(Value value, const AsmParserState &text) {
  auto named = dyn_cast<NameLoc>(value.getLoc());
  bool isItsOwn = isa<BlockArgument>(value) || value.getDefiningOp()->getNumResults() == 1;
  return named && isItsOwn ? named.getName().getValue() : writtenName(value, text);
}

bool fitsInSlot(Type type) {
  if (isa<gc::RecordType, gc::VariantType, gc::ArrayType>(type))
    return (isa<gc::ArrayType>(type) || gc::hasBody(type)) && !gc::tailOf(type);
  return type.isSignlessIntOrIndexOrFloat() || gc::referentOf(type);
}

// Other operations may not allow a store in their regions.
void findValues(Region &region, SmallVectorImpl<Value> &values) {
  for (Block &block : region) {
    llvm::append_range(values, block.getArguments());
    for (Operation &op : block) {
      if (!op.hasTrait<OpTrait::IsTerminator>()) llvm::append_range(values, op.getResults());
      if (!isa<scf::ForOp, scf::IfOp, scf::WhileOp, gc::PinOp, gc::SwitchOp, gc::TryOp>(op))
        continue;
      for (Region &inner : op.getRegions()) findValues(inner, values);
    }
  }
}

}  // namespace

void Variables::addSlots(ModuleOp module, const AsmParserState &text) {
  module.getContext()->getOrLoadDialect<gc::GcDialect>();
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.getLoc()->findInstanceOf<FusedLocWith<LLVM::DISubprogramAttr>>()) continue;
    SmallVector<Value> values;
    findValues(function.getBody(), values);
    DenseMap<std::pair<StringRef, Type>, Value> slots;
    OpBuilder builder(function);
    for (Value value : values) {
      StringRef name = nameOf(value, text);
      if (name.empty() || !fitsInSlot(value.getType())) continue;
      auto argument = dyn_cast<BlockArgument>(value);
      bool isParameter = argument && argument.getOwner() == &function.front();
      Value &slot = slots[{name, value.getType()}];
      if (!slot) {
        Variable &variable = variables_.emplace_back(name, value.getType(),
                                                     isParameter ? argument.getArgNumber() + 1 : 0,
                                                     variables_.size());
        builder.setInsertionPointToStart(&function.front());
        slot = gc::AllocaOp::create(builder, OpaqueLoc::get(&variable, builder.getUnknownLoc()),
                                    gc::PtrType::get(value.getType()), Value());
      }
      // With no line, the store of a parameter is a part of the prologue.
      builder.setInsertionPointAfterValue(isParameter ? slot : value);
      gc::StoreOp::create(builder, argument ? builder.getUnknownLoc() : value.getLoc(), value,
                          slot);
    }
  }
}

void Variables::markSlots(ModuleOp lowered) {
  if (variables_.empty()) return;
  auto builder = OpBuilder::atBlockEnd(lowered.getBody());
  auto mark = LLVM::LLVMFuncOp::create(
      builder, builder.getUnknownLoc(), kMarkFunction,
      LLVM::LLVMFunctionType::get(
          builder.getType<LLVM::LLVMVoidType>(),
          {builder.getType<LLVM::LLVMPointerType>(), builder.getI32Type()}));
  lowered.walk([&](LLVM::AllocaOp slot) {
    const auto *variable = OpaqueLoc::getUnderlyingLocationOrNull<Variable *>(slot.getLoc());
    if (!variable) return;
    builder.setInsertionPointAfter(slot);
    Value index =
        LLVM::ConstantOp::create(builder, slot.getLoc(), builder.getI32Type(), variable->index);
    LLVM::CallOp::create(builder, slot.getLoc(), mark, ValueRange{slot, index});
  });
}

void Variables::describe(llvm::Module &exported, ModuleOp lowered) {
  llvm::Function *mark = exported.getFunction(kMarkFunction);
  if (!mark) return;
  llvm::DIBuilder builder(exported);
  DataLayout layout(lowered);
  DebugTypes types(builder, layout);
  for (llvm::User *user : llvm::make_early_inc_range(mark->users())) {
    auto *call = llvm::cast<llvm::CallInst>(user);
    const Variable &variable =
        variables_[llvm::cast<llvm::ConstantInt>(call->getArgOperand(1))->getZExtValue()];
    if (llvm::DISubprogram *scope = call->getFunction()->getSubprogram()) {
      auto *described = llvm::DILocalVariable::get(
          exported.getContext(), scope, variable.name, scope->getFile(), scope->getLine(),
          types.of(variable.type), variable.parameter, llvm::DINode::FlagZero, 0, nullptr);
      builder.insertDeclare(call->getArgOperand(0), described, builder.createExpression(),
                            llvm::DILocation::get(exported.getContext(), 0, 0, scope),
                            call->getIterator());
    }
    call->eraseFromParent();
  }
  mark->eraseFromParent();
}

}  // namespace tenure::driver
