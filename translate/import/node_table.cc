#include "translate/import/node_table.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Operator.h"

namespace tenure::importing {
namespace {

using namespace llvm;

bool namesStruct(Type *type) {
  auto *record = dyn_cast<StructType>(type);
  return (record && !record->isLiteral()) || any_of(type->subtypes(), namesStruct);
}

bool needsModule(const Value *constant) {
  if (isa<GlobalValue>(constant)) return false;
  if (!isa<ConstantAggregate, ConstantData, ConstantExpr>(constant)) return true;
  const auto *step = dyn_cast<GEPOperator>(constant);
  return namesStruct(constant->getType()) || (step && namesStruct(step->getSourceElementType())) ||
         any_of(cast<User>(constant)->operand_values(), needsModule);
}

}  // namespace

NodeTable::NodeTable(Module &module, mlir::Builder builder)
    : module_(module), builder_(builder), empty_("", module.getContext()), tracker_(&empty_) {
  // The tracker shows its numbers only to a hook, which it calls when it first prints.
  tracker_.setProcessHook(
      [this](AbstractSlotTrackerStorage *slots, const Module *, bool) { slots_ = slots; });
  MDTuple::get(module.getContext(), {})->printAsOperand(nulls(), tracker_);
}

mlir::IntegerAttr NodeTable::indexOf(const MDNode *node) {
  if (isa<DIExpression>(node)) {
    const MDNode *&proxy = proxies_[node];
    if (!proxy) proxy = MDTuple::getDistinct(module_.getContext(), {});
    node = proxy;
  }
  slots_->createMetadataSlot(node);
  return builder_.getIndexAttr(slots_->getMetadataSlot(node));
}

ModuleSlotTracker::MachineMDNodeListType NodeTable::nodes() const {
  ModuleSlotTracker::MachineMDNodeListType nodes;
  tracker_.collectMDNodes(nodes, 0, slots_->getNextMetadataSlot());
  sort(nodes, less_first());
  return nodes;
}

SmallVector<GlobalVariable *> NodeTable::stashConstants() {
  SetVector<Constant *> constants;
  for (auto [index, node] : nodes()) {
    for (const Metadata *operand : node->operands()) {
      const auto *wrapped = dyn_cast_if_present<ConstantAsMetadata>(operand);
      if (wrapped && needsModule(wrapped->getValue())) constants.insert(wrapped->getValue());
    }
  }
  SmallVector<GlobalVariable *> stashes;
  for (Constant *constant : constants) {
    stashes.push_back(new GlobalVariable(module_, constant->getType(), /*isConstant=*/true,
                                         GlobalValue::PrivateLinkage, constant, "tenure.constant"));
    ValueAsMetadata::handleRAUW(constant, stashes.back());
  }
  return stashes;
}

mlir::ArrayAttr NodeTable::entries() {
  SmallVector<mlir::Attribute> entries;
  SmallString<256> text;
  raw_svector_ostream out(text);
  for (auto [index, node] : nodes()) {
    text.clear();
    node->print(out, tracker_);
    entries.push_back(builder_.getStringAttr(text.str().split(" = ").second));
  }
  for (auto [expression, proxy] : proxies_) {
    text.clear();
    expression->printAsOperand(out, tracker_);
    entries[slots_->getMetadataSlot(proxy)] = builder_.getStringAttr(text);
  }
  return builder_.getArrayAttr(entries);
}

}  // namespace tenure::importing
