#include "translate/export/debug_records.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "translate/debug_record.h"
#include "translate/residue.h"

namespace tenure::exporting {
namespace {

using namespace llvm;
using LocationType = DbgVariableRecord::LocationType;

// The scope by which a variable or a label refers to the table, or null.
mlir::LLVM::DIFileAttr referenceIn(mlir::Attribute subject) {
  mlir::Attribute scope;
  if (auto label = dyn_cast_if_present<mlir::LLVM::DILabelAttr>(subject)) scope = label.getScope();
  if (auto variable = dyn_cast_if_present<mlir::LLVM::DILocalVariableAttr>(subject)) {
    scope = variable.getScope();
  }
  auto file = dyn_cast_if_present<mlir::LLVM::DIFileAttr>(scope);
  return file && file.getDirectory() == residue::kNodes ? file : nullptr;
}

// Empty unless `op` is one of the LLVM dialect's debug operations.
mlir::NamedAttrList fieldsOf(mlir::Operation *op) {
  mlir::NamedAttrList fields;
  auto describe = [&](StringRef kind, mlir::Attribute subject, mlir::Attribute expression) {
    fields.set(record::kKind, mlir::StringAttr::get(op->getContext(), kind));
    fields.set(record::kSubject, subject);
    if (expression) fields.set(record::kExpression, expression);
  };
  if (auto value = dyn_cast<mlir::LLVM::DbgValueOp>(op)) {
    describe("value", value.getVarInfo(), value.getLocationExpr());
  } else if (auto declare = dyn_cast<mlir::LLVM::DbgDeclareOp>(op)) {
    describe("declare", declare.getVarInfo(), declare.getLocationExpr());
  } else if (auto label = dyn_cast<mlir::LLVM::DbgLabelOp>(op)) {
    describe(record::kLabel, label.getLabel(), {});
  }
  return fields;
}

// Null if it is malformed.
DIExpression *decodeExpression(mlir::Attribute value, LLVMContext &context) {
  if (!value) return DIExpression::get(context, {});
  auto expression = dyn_cast<mlir::LLVM::DIExpressionAttr>(value);
  if (!expression) return nullptr;
  SmallVector<uint64_t> elements;
  for (mlir::LLVM::DIExpressionElemAttr each : expression.getOperations()) {
    elements.push_back(each.getOpcode());
    append_range(elements, each.getArguments());
  }
  DIExpression *decoded = DIExpression::get(context, elements);
  return decoded->isValid() ? decoded : nullptr;
}

Metadata *argumentOrEmpty(const CallInst &call, unsigned index, bool isThere) {
  if (!isThere) return MDNode::get(call.getContext(), {});
  return ValueAsMetadata::get(call.getArgOperand(index));
}

}  // namespace

RecordsAsCalls::RecordsAsCalls(mlir::ModuleOp module) {
  module.walk([&](mlir::Operation *op) {
    mlir::NamedAttrList fields = fieldsOf(op);
    if (fields.empty() || !referenceIn(fields.get(record::kSubject))) return;
    mlir::OpBuilder builder(op);
    mlir::Operation *call = mlir::LLVM::CallIntrinsicOp::create(
        builder, op->getLoc(), builder.getStringAttr(record::kIntrinsic), op->getOperands());
    call->setDiscardableAttr(record::kAttribute, fields.getDictionary(op->getContext()));
    op->remove();
    callsAndOriginals_.emplace_back(call, op);
  });
}

RecordsAsCalls::~RecordsAsCalls() {
  for (auto [call, original] : callsAndOriginals_) {
    mlir::OpBuilder(call).insert(original);
    call->erase();
  }
}

bool RecordWriter::decodeVariable(StringRef kind, mlir::DictionaryAttr fields,
                                  Record &record) const {
  CallInst &call = *record.call;
  auto kinds = ArrayRef(record::kVariableKinds).take_front(static_cast<int>(LocationType::End));
  record.type = static_cast<LocationType>(find(kinds, kind) - kinds.begin());
  record.expression = decodeExpression(fields.get(record::kExpression), call.getContext());
  record.values = call.arg_size();
  record.isList = fields.contains(record::kList);
  if (record.type == LocationType::Assign) {
    MDNode *assignment = table_.at(fields.get(record::kAssignment));
    record.addressExpression =
        decodeExpression(fields.get(record::kAddressExpression), call.getContext());
    if (!isa_and_present<DIAssignID>(assignment) || !record.addressExpression) return false;
    // There it is renamed with the store's, if the two were inlined.
    call.setMetadata(LLVMContext::MD_DIAssignID, assignment);
    if (!fields.contains(record::kNoAddress) && record.values-- == 0) return false;
  }
  return record.type != LocationType::End && record.expression &&
         isa_and_present<DILocalVariable>(record.subject) && (record.isList || record.values <= 1);
}

bool RecordWriter::decode(mlir::DictionaryAttr fields, Record &record) const {
  auto kind = fields.getAs<mlir::StringAttr>(record::kKind);
  if (!kind) return false;
  record.key = fields.get(record::kKey);
  if (kind == record::kLate) {
    auto position = fields.getAs<mlir::IntegerAttr>(record::kPosition);
    if (position) record.position = position.getValue().getLimitedValue();
    return position && record.key && record.call->arg_size() == 1;
  }
  mlir::LLVM::DIFileAttr reference = referenceIn(fields.get(record::kSubject));
  uint64_t index = 0;
  if (!reference || !to_integer(reference.getName().getValue(), index, 10)) return false;
  record.subject = table_.at(index);
  if (kind == record::kLabel) return isa_and_present<DILabel>(record.subject);
  return decodeVariable(kind, fields, record);
}

mlir::LogicalResult RecordWriter::add(mlir::Operation *op, Instruction &instruction) {
  mlir::Attribute value = op->getDiscardableAttr(record::kAttribute);
  auto fields = dyn_cast<mlir::DictionaryAttr>(value);
  Record record = {dyn_cast<CallInst>(&instruction)};
  if (!fields || !record.call || record.call->getIntrinsicID() != Intrinsic::fake_use ||
      !decode(fields, record)) {
    return op->emitError() << "cannot export the debug record " << value
                           << "; it is malformed or misplaced";
  }
  records_.push_back(record);
  return mlir::success();
}

// Inlined copies have the same key, but other locations. If one is still in doubt, it has no value.
void RecordWriter::supplyLateValues() {
  auto nameOf = [](const Record &record, uint64_t position) {
    return std::tuple(record.key, record.call->getFunction(), record.call->getDebugLoc().get(),
                      position);
  };
  DenseMap<std::tuple<mlir::Attribute, Function *, DILocation *, uint64_t>, Value *> values;
  for (const Record &late : records_) {
    if (late.subject) continue;
    auto [entry, isNew] = values.try_emplace(nameOf(late, late.position), late.call->getOperand(0));
    if (!isNew) entry->second = nullptr;
  }
  for (const Record &record : records_) {
    if (!record.subject || !record.key) continue;
    for (Use &argument : record.call->args()) {
      if (Value *value = values.lookup(nameOf(record, argument.getOperandNo()))) argument = value;
    }
  }
}

DbgRecord *RecordWriter::make(const Record &record) {
  CallInst &call = *record.call;
  DILocation *location = call.getDebugLoc();
  if (!location || !record.subject) return nullptr;
  auto isInScope = [&](auto *subject) {
    return subject->getScope()->getSubprogram() == location->getScope()->getSubprogram();
  };
  if (auto *label = dyn_cast<DILabel>(record.subject)) {
    return isInScope(label) ? new DbgLabelRecord(label, DebugLoc(location)) : nullptr;
  }
  auto *variable = cast<DILocalVariable>(record.subject);
  if (!isInScope(variable)) return nullptr;
  SmallVector<ValueAsMetadata *> list;
  for (unsigned index : seq(record.values)) {
    list.push_back(ValueAsMetadata::get(call.getArgOperand(index)));
  }
  Metadata *value = record.isList ? DIArgList::get(call.getContext(), list)
                                  : argumentOrEmpty(call, 0, record.values != 0);
  if (record.type != LocationType::Assign) {
    return new DbgVariableRecord(value, variable, record.expression, location, record.type);
  }
  return new DbgVariableRecord(
      value, variable, record.expression,
      cast<DIAssignID>(call.getMetadata(LLVMContext::MD_DIAssignID)),
      argumentOrEmpty(call, record.values, record.values < call.arg_size()),
      record.addressExpression, location);
}

void RecordWriter::finish() {
  if (records_.empty()) return;
  Function *intrinsic = records_.front().call->getCalledFunction();
  supplyLateValues();
  for (const Record &record : records_) {
    if (DbgRecord *made = make(record)) {
      record.call->getParent()->insertDbgRecordBefore(made, record.call->getIterator());
    }
    record.call->eraseFromParent();
  }
  if (intrinsic->use_empty() && !intrinsic->isUsedByMetadata()) intrinsic->eraseFromParent();
}

}  // namespace tenure::exporting
