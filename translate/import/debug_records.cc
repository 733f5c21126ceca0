#include "translate/import/debug_records.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "translate/debug_record.h"
#include "translate/residue.h"

namespace tenure::importing {
namespace {

using namespace llvm;

struct PlannedCall {
  Instruction *before;
  DebugLoc location;
  SmallVector<Value *, 2> operands;
  mlir::NamedAttrList fields;
};

class Planner {
 public:
  Planner(mlir::Builder builder, NodeTable &table) : builder_(builder), table_(table) {}

  // It changes nothing, since each new instruction would make LLVM number its block again.
  std::vector<PlannedCall> plan(Function &function) {
    std::optional<DominatorTree> dominators;
    for (Instruction &instruction : instructions(function)) {
      for (const DbgRecord &each : instruction.getDbgRecordRange()) {
        if (!dominators) dominators.emplace(function);
        // Nothing may come before a landing pad.
        PlannedCall call = {instruction.isEHPad() ? instruction.getNextNode() : &instruction,
                            each.getDebugLoc()};
        if (const auto *label = dyn_cast<DbgLabelRecord>(&each)) {
          describe(*label->getLabel(), call);
        } else {
          describe(cast<DbgVariableRecord>(each), call);
        }
        planLateValues(call, *dominators);
        calls_.push_back(std::move(call));
      }
    }
    return std::exchange(calls_, {});
  }

 private:
  mlir::LLVM::DIFileAttr referenceTo(const MDNode &node) {
    return mlir::LLVM::DIFileAttr::get(
        builder_.getContext(), std::to_string(table_.indexOf(&node).getInt()), residue::kNodes);
  }

  mlir::Attribute encode(const DIExpression &expression) {
    SmallVector<mlir::LLVM::DIExpressionElemAttr> operations;
    for (DIExpression::ExprOperand each : expression.expr_ops()) {
      operations.push_back(mlir::LLVM::DIExpressionElemAttr::get(
          builder_.getContext(), each.getOp(), ArrayRef(each.get() + 1, each.getNumArgs())));
    }
    return mlir::LLVM::DIExpressionAttr::get(builder_.getContext(), operations);
  }

  void describe(const DILabel &label, PlannedCall &call) {
    call.fields.set(record::kKind, builder_.getStringAttr(record::kLabel));
    call.fields.set(
        record::kSubject,
        mlir::LLVM::DILabelAttr::get(referenceTo(label), label.getName(), {}, label.getLine()));
  }

  void describe(const DbgVariableRecord &from, PlannedCall &call) {
    const DILocalVariable &variable = *from.getVariable();
    call.fields.set(record::kKind, builder_.getStringAttr(
                                       record::kVariableKinds[static_cast<int>(from.getType())]));
    call.fields.set(record::kSubject, mlir::LLVM::DILocalVariableAttr::get(
                                          referenceTo(variable), variable.getName(), {},
                                          variable.getLine(), variable.getArg(), 0, {}, {}));
    call.fields.set(record::kExpression, encode(*from.getExpression()));
    if (from.hasArgList()) call.fields.set(record::kList, builder_.getUnitAttr());
    for (Value *value : from.location_ops()) call.operands.push_back(value);
    if (!from.isDbgAssign()) return;
    call.fields.set(record::kAssignment, table_.indexOf(from.getAssignID()));
    call.fields.set(record::kAddressExpression, encode(*from.getAddressExpression()));
    if (Value *address = from.getAddress()) {
      call.operands.push_back(address);
    } else {
      call.fields.set(record::kNoAddress, builder_.getUnitAttr());
    }
  }

  void planLateValues(PlannedCall &call, const DominatorTree &dominators) {
    for (auto [position, operand] : enumerate(call.operands)) {
      auto *definition = dyn_cast<Instruction>(operand);
      if (!definition || dominators.dominates(definition, call.before)) continue;
      operand = PoisonValue::get(definition->getType());
      std::optional<BasicBlock::iterator> after = definition->getInsertionPointAfterDef();
      if (!after || !dominators.dominates(definition, &**after)) continue;
      if (!call.fields.get(record::kKey)) {
        call.fields.set(record::kKey, builder_.getI64IntegerAttr(keys_++));
      }
      PlannedCall late = {&**after, call.location, {definition}};
      late.fields.set(record::kKind, builder_.getStringAttr(record::kLate));
      late.fields.set(record::kKey, call.fields.get(record::kKey));
      late.fields.set(record::kPosition,
                      builder_.getI64IntegerAttr(static_cast<int64_t>(position)));
      calls_.push_back(std::move(late));
    }
  }

  mlir::Builder builder_;
  NodeTable &table_;
  std::vector<PlannedCall> calls_;
  int64_t keys_ = 0;
};

}  // namespace

RecordCalls takeDebugRecords(Module &module, mlir::Builder builder, NodeTable &table,
                             mlir::StringAttr &callee) {
  Function *marker =
      Function::Create(FunctionType::get(Type::getVoidTy(module.getContext()), /*isVarArg=*/true),
                       GlobalValue::ExternalLinkage, "hidden.record", module);
  callee = builder.getStringAttr(marker->getName());
  RecordCalls calls;
  Planner planner(builder, table);
  for (Function &function : module) {
    std::vector<PlannedCall> planned = planner.plan(function);
    for (Instruction &instruction : instructions(function)) instruction.dropDbgRecords();
    for (PlannedCall &each : planned) {
      CallInst *call = CallInst::Create(marker, each.operands, "", each.before->getIterator());
      call->setDebugLoc(each.location);
      calls[call] = each.fields.getDictionary(builder.getContext());
    }
  }
  return calls;
}

void restoreDebugRecord(mlir::LLVM::CallOp call) {
  using namespace mlir::LLVM;
  auto fields = call->getAttrOfType<mlir::DictionaryAttr>(record::kAttribute);
  StringRef kind = fields.getAs<mlir::StringAttr>(record::kKind);
  auto variable = fields.getAs<DILocalVariableAttr>(record::kSubject);
  auto expression = fields.getAs<DIExpressionAttr>(record::kExpression);
  mlir::ValueRange operands = call.getCalleeOperands();
  bool isPlain = operands.size() == 1 && !fields.get(record::kList) && !fields.get(record::kKey);
  mlir::OpBuilder builder(call);
  if (kind == record::kLabel) {
    DbgLabelOp::create(builder, call.getLoc(), fields.getAs<DILabelAttr>(record::kSubject));
  } else if (isPlain && kind == "value") {
    DbgValueOp::create(builder, call.getLoc(), operands[0], variable, expression);
  } else if (isPlain && kind == "declare" && isa<LLVMPointerType>(operands[0].getType())) {
    DbgDeclareOp::create(builder, call.getLoc(), operands[0], variable, expression);
  } else {
    CallIntrinsicOp::create(builder, call.getLoc(), builder.getStringAttr(record::kIntrinsic),
                            operands)
        ->setDiscardableAttr(record::kAttribute, fields);
  }
  call.erase();
}

}  // namespace tenure::importing
