// A small tuple is written in place as an array, in which null is `unit`, and strings, numbers and
// symbols stand for themselves. Any other node goes to the table.

#include "translate/import/metadata.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ProfDataUtils.h"
#include "mlir/IR/BuiltinTypes.h"
#include "translate/import/aliasing.h"
#include "translate/residue.h"

namespace tenure::importing {
namespace {

using namespace llvm;

// What is written in place is repeated at each use.
constexpr int kMaxParts = 32;

mlir::Attribute encodeConstant(const Constant &constant, mlir::Builder builder) {
  Type *type = constant.getType();
  if (isa<GlobalValue>(constant)) {
    return mlir::FlatSymbolRefAttr::get(builder.getContext(), constant.getName());
  }
  if (const auto *integer = dyn_cast<ConstantInt>(&constant); integer && type->isIntegerTy()) {
    return builder.getIntegerAttr(builder.getIntegerType(integer->getBitWidth()),
                                  integer->getValue());
  }
  const auto *number = dyn_cast<ConstantFP>(&constant);
  if (!number || (!type->isFloatTy() && !type->isDoubleTy())) return {};
  return builder.getFloatAttr(type->isFloatTy() ? builder.getF32Type() : builder.getF64Type(),
                              number->getValue());
}

bool namesScopes(unsigned kind) {
  return kind == LLVMContext::MD_alias_scope || kind == LLVMContext::MD_noalias;
}

// Upstream takes a flag whose value is a string or an i32, unless it gives the key a type.
bool isNativeFlag(const MDNode &flag) {
  StringRef key = cast<MDString>(flag.getOperand(1))->getString();
  return (isa_and_present<MDString>(flag.getOperand(2)) || isInteger(flag.getOperand(2), 32)) &&
         key != "CG Profile" && key != "ProfileSummary";
}

}  // namespace

bool isInteger(const Metadata *metadata, unsigned width) {
  const auto *integer = mdconst::dyn_extract_or_null<ConstantInt>(metadata);
  return integer && integer->getType()->isIntegerTy(width);
}

MetadataEncoder::MetadataEncoder(const Module &module, mlir::Builder builder, NodeTable &table)
    : builder_(builder),
      table_(table),
      leavesTbaa_(hasPlainTbaa(module)),
      leavesScopes_(hasPlainScopes(module)) {
  module.getMDKindNames(kindNames_);
}

mlir::Attribute MetadataEncoder::encode(const Metadata *metadata) {
  mlir::Attribute &encoded = encoded_[metadata];
  int partsLeft = kMaxParts;
  if (!encoded) encoded = spellOut(metadata, partsLeft);
  if (!encoded && isa<MDNode>(metadata)) encoded = table_.indexOf(cast<MDNode>(metadata));
  return encoded;
}

mlir::Attribute MetadataEncoder::spellOut(const Metadata *metadata, int &partsLeft) {
  if (--partsLeft < 0) return {};
  if (!metadata) return builder_.getUnitAttr();
  if (const auto *text = dyn_cast<MDString>(metadata)) {
    return builder_.getStringAttr(text->getString());
  }
  if (const auto *constant = dyn_cast<ConstantAsMetadata>(metadata)) {
    return encodeConstant(*constant->getValue(), builder_);
  }
  const auto *tuple = dyn_cast<MDTuple>(metadata);
  if (!tuple || tuple->isDistinct()) return {};
  SmallVector<mlir::Attribute> operands;
  for (const Metadata *operand : tuple->operands()) {
    operands.push_back(spellOut(operand, partsLeft));
    if (!operands.back()) return {};
  }
  return builder_.getArrayAttr(operands);
}

mlir::Attribute MetadataEncoder::attachment(unsigned kind, const MDNode *node) {
  return builder_.getArrayAttr({builder_.getStringAttr(kindNames_[kind]), encode(node)});
}

bool MetadataEncoder::isNative(const Instruction &instruction, bool isAccess, unsigned kind,
                               const MDNode &node) const {
  switch (kind) {
    case LLVMContext::MD_tbaa:
      return isAccess && leavesTbaa_;
    case LLVMContext::MD_alias_scope:
    case LLVMContext::MD_noalias:
      return leavesScopes_;
    case LLVMContext::MD_invariant_load:
      return isa<LoadInst>(instruction) && node.getNumOperands() == 0;
    case LLVMContext::MD_prof:
      return isa<BranchInst, SwitchInst>(instruction) && isBranchWeightMD(&node) &&
             !hasBranchWeightOrigin(&node) && instruction.getNumSuccessors() > 1 &&
             all_of(drop_begin(node.operands()),
                    [](const Metadata *weight) { return isInteger(weight, 32); });
    default:
      return false;
  }
}

void MetadataEncoder::take(Instruction &instruction, bool isAccess, mlir::NamedAttrList &residue) {
  if (!instruction.hasMetadataOtherThanDebugLoc()) return;
  SmallVector<std::pair<unsigned, MDNode *>> all;
  instruction.getAllMetadataOtherThanDebugLoc(all);
  SmallVector<mlir::Attribute> scopes, others;
  for (auto [kind, node] : all) {
    if (isNative(instruction, isAccess, kind, *node)) continue;
    (namesScopes(kind) ? scopes : others).push_back(attachment(kind, node));
    instruction.setMetadata(kind, nullptr);
  }
  if (!scopes.empty()) residue.set(residue::kScopes, builder_.getArrayAttr(scopes));
  if (!others.empty()) residue.set(residue::kMetadata, builder_.getArrayAttr(others));
}

void MetadataEncoder::take(GlobalObject &object, mlir::NamedAttrList &residue) {
  SmallVector<std::pair<unsigned, MDNode *>> all;
  object.getAllMetadata(all);
  SmallVector<mlir::Attribute> attachments;
  for (auto [kind, node] : all) attachments.push_back(attachment(kind, node));
  object.clearMetadata();
  if (!attachments.empty()) residue.set(residue::kMetadata, builder_.getArrayAttr(attachments));
}

void MetadataEncoder::takeNamed(Module &module, mlir::NamedAttrList &residue) {
  SmallVector<mlir::Attribute> lists;
  for (NamedMDNode &named : make_early_inc_range(module.named_metadata())) {
    bool isFlags = &named == module.getModuleFlagsMetadata();
    SmallVector<MDNode *> native;
    SmallVector<mlir::Attribute> list = {builder_.getStringAttr(named.getName())};
    for (MDNode *node : named.operands()) {
      if (isFlags && isNativeFlag(*node)) {
        native.push_back(node);
      } else {
        list.push_back(encode(node));
      }
    }
    if (!isFlags || list.size() > 1) lists.push_back(builder_.getArrayAttr(list));
    named.clearOperands();
    for (MDNode *node : native) named.addOperand(node);
    if (!isFlags) named.eraseFromParent();
  }
  if (!lists.empty()) residue.set(residue::kNamedMetadata, builder_.getArrayAttr(lists));
}

}  // namespace tenure::importing
