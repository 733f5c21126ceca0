#include "transforms/ir/aggregates.h"

#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

void addPaths(Type *type, Path &prefix, SmallVectorImpl<Path> &paths) {
  if (isReference(type)) return paths.push_back(prefix);
  if (!holdsReferences(type)) return;
  uint64_t count = type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
  for (uint64_t index = 0; index < count && paths.size() <= kMaxReferencesInValue; ++index) {
    size_t before = paths.size();
    prefix.push_back(index);
    addPaths(type->getContainedType(type->isArrayTy() ? 0 : index), prefix, paths);
    prefix.pop_back();
    if (type->isArrayTy() && paths.size() == before) return;
  }
}

}  // namespace

SmallVector<Path> referencePaths(Type *type) {
  Path prefix;
  SmallVector<Path> paths;
  addPaths(type, prefix, paths);
  return paths;
}

SmallVector<Value *> extractReferences(IRBuilderBase &builder, Value *value) {
  SmallVector<Value *> references;
  for (const Path &path : referencePaths(value->getType())) {
    Value *leaf = path.empty() ? value : builder.CreateExtractValue(value, path);
    auto *vector = dyn_cast<FixedVectorType>(leaf->getType());
    for (unsigned lane : seq(vector ? vector->getNumElements() : 1)) {
      references.push_back(vector ? builder.CreateExtractElement(leaf, lane) : leaf);
    }
  }
  return references;
}

}  // namespace tenure
