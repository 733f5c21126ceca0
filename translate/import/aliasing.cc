#include "translate/import/aliasing.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "translate/import/preparation.h"

namespace tenure::importing {
namespace {

using namespace llvm;

constexpr unsigned kMaxDepth = 64;

// A named root, or a name followed by types and their offsets.
bool isPlainTbaaType(const Metadata *metadata, DenseSet<const Metadata *> &seen, unsigned depth) {
  const auto *node = dyn_cast_or_null<MDTuple>(metadata);
  if (!node || node->isDistinct() || depth > kMaxDepth) return false;
  if (!seen.insert(node).second) return true;
  if (node->getNumOperands() % 2 == 0 || !isa_and_present<MDString>(node->getOperand(0))) {
    return false;
  }
  for (unsigned i = 1; i < node->getNumOperands(); i += 2) {
    if (!isPlainTbaaType(node->getOperand(i), seen, depth + 1) ||
        !isInteger(node->getOperand(i + 1), 64)) {
      return false;
    }
  }
  return true;
}

bool isPlainTbaaTag(const MDNode &tag, DenseSet<const Metadata *> &seen) {
  auto isMember = [&](unsigned index) {
    return isPlainTbaaType(tag.getOperand(index), seen, 0) &&
           cast<MDNode>(tag.getOperand(index))->getNumOperands() > 1;
  };
  if (tag.getNumOperands() == 4 && (!isInteger(tag.getOperand(3), 64) ||
                                    !mdconst::extract<ConstantInt>(tag.getOperand(3))->isOne())) {
    return false;
  }
  return (tag.getNumOperands() == 3 || tag.getNumOperands() == 4) && isMember(0) && isMember(1) &&
         isInteger(tag.getOperand(2), 64);
}

// Whether it has `size` operands, of which the first is itself, and then at most a name.
bool isOwnName(const Metadata *metadata, unsigned size) {
  const auto *node = dyn_cast_or_null<MDTuple>(metadata);
  if (!node || node->getNumOperands() < size || node->getOperand(0) != node) return false;
  if (node->getNumOperands() == size) return true;
  const auto *name = dyn_cast_or_null<MDString>(node->getOperand(size));
  return node->getNumOperands() == size + 1 && name && name->getLength() != 0;
}

bool isPlainScopeList(const MDNode &list) {
  return !list.isDistinct() && list.getNumOperands() != 0 &&
         all_of(list.operands(), [](const Metadata *scope) {
           return isOwnName(scope, 2) && isOwnName(cast<MDNode>(scope)->getOperand(1), 1);
         });
}

bool holdsScopes(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return isa<AtomicCmpXchgInst, AtomicRMWInst, LoadInst, MemIntrinsic, StoreInst>(instruction) ||
         (call && !call->isInlineAsm() && !call->getIntrinsicID());
}

}  // namespace

bool hasPlainTbaa(const Module &module) {
  DenseSet<const Metadata *> seen;
  for (const Function &function : module) {
    for (const Instruction &instruction : instructions(function)) {
      const MDNode *tag = instruction.getMetadata(LLVMContext::MD_tbaa);
      if (tag && !isPlainTbaaTag(*tag, seen)) return false;
    }
  }
  return true;
}

bool hasPlainScopes(const Module &module) {
  DenseSet<const Metadata *> used;  // Lists, and their scopes.
  SmallVector<const NoAliasScopeDeclInst *> declarations;
  for (const Function &function : module) {
    for (const Instruction &instruction : instructions(function)) {
      if (const auto *each = dyn_cast<NoAliasScopeDeclInst>(&instruction))
        declarations.push_back(each);
      for (unsigned kind : {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias}) {
        const MDNode *list = instruction.getMetadata(kind);
        if (list && !holdsScopes(instruction)) return false;
        if (!list || !used.insert(list).second) continue;
        if (!isPlainScopeList(*list)) return false;
        used.insert(list->op_begin(), list->op_end());
      }
    }
  }
  // Upstream drops the declaration of a scope that nothing uses.
  return all_of(declarations, [&](const NoAliasScopeDeclInst *each) {
    const MDNode &list = *each->getScopeList();
    return isPlainScopeList(list) && used.contains(list.getOperand(0)) && fitsOwnOp(*each) &&
           canBeDropped(*each->getCalledFunction());
  });
}

}  // namespace tenure::importing
