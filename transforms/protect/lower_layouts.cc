// Replaces the layouts that a front end declares by the records that the runtime reads, and puts a
// header before each static object.
//
// It runs before the optimizer, which would otherwise merge, shrink or split these globals by what
// their initializers say.

#include "collector/claims/claim.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/ir/layouts.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/passes.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

struct Header {
  Constant *layout;
  std::optional<uint64_t> count;
};

// The object's symbol becomes an alias into a global that starts with the header.
void addHeader(GlobalVariable &object, const Header &header) {
  Module &module = *object.getParent();
  const DataLayout &layout = module.getDataLayout();
  Type *word = Type::getInt64Ty(module.getContext());
  Type *byte = Type::getInt8Ty(module.getContext());
  Align alignment = std::max({object.getAlign().valueOrOne(),
                              layout.getABITypeAlign(object.getValueType()), Align(kWordSize)});
  uint64_t offset = alignTo(2 * kWordSize, alignment);
  uint64_t count = header.count ? *header.count << TENURE_HEADER_FLAG_BITS | TENURE_COUNT_TAG : 0;
  Constant *contents = ConstantStruct::getAnon({
      Constant::getNullValue(ArrayType::get(byte, offset - 2 * kWordSize)),
      ConstantInt::get(word, count),
      header.layout,
      object.getInitializer(),
  });

  auto *cell = new GlobalVariable(module, contents->getType(), object.isConstant(),
                                  GlobalValue::InternalLinkage, contents,
                                  object.getName() + ".cell", &object, GlobalValue::NotThreadLocal,
                                  kReferenceAddressSpace, object.isExternallyInitialized());
  cell->setAlignment(alignment);
  cell->setSection(object.getSection());
  cell->setComdat(object.getComdat());
  cell->copyMetadata(&object, offset);
  cell->setMetadata(kCellMetadata, MDNode::get(module.getContext(), {}));

  auto *alias = GlobalAlias::create(
      object.getValueType(), kReferenceAddressSpace,
      object.hasCommonLinkage() ? GlobalValue::WeakAnyLinkage : object.getLinkage(), "",
      ConstantExpr::getInBoundsGetElementPtr(byte, cell, ConstantInt::get(word, offset)), &module);
  alias->setVisibility(object.getVisibility());
  alias->setDSOLocal(object.isDSOLocal());
  preventInterposition(*alias);  // A copy in the program would leave the header behind.
  alias->takeName(&object);
  object.replaceAllUsesWith(alias);
  object.eraseFromParent();
}

void lowerStaticObjects(Module &module) {
  const DataLayout &layout = module.getDataLayout();
  DenseMap<GlobalVariable *, GlobalVariable *> boundLayouts;
  removeFromUsedLists(module, [](Constant *used) {
    auto *global = dyn_cast<GlobalVariable>(used);
    return global && global->getSection() == kStaticSection;
  });
  SmallVector<GlobalVariable *> objects;
  for (GlobalVariable &global : make_early_inc_range(module.globals())) {
    if (global.getSection() == kStaticSection) {
      if (auto binding = readStaticBinding(global)) boundLayouts[binding->object] = binding->layout;
      global.removeDeadConstantUsers();
      if (global.use_empty()) global.eraseFromParent();
    } else if (isReference(global.getType()) && !global.isDeclarationForLinker() &&
               !global.hasMetadata(kCellMetadata)) {
      objects.push_back(&global);
    }
  }

  // Arrays that differ only in length share a layout.
  DenseMap<Type *, GlobalVariable *> impliedLayouts;
  for (GlobalVariable *object : objects) {
    Type *type = object->getValueType();
    GlobalVariable *objectLayout = boundLayouts.lookup(object);
    Type *described = objectLayout        ? declaredObjectType(*objectLayout)
                      : type->isArrayTy() ? ArrayType::get(type->getArrayElementType(), 0)
                                          : type;
    if (!objectLayout) {
      GlobalVariable *&implied = impliedLayouts[described];
      if (!implied) implied = createLayout(module, described, nullptr);
      objectLayout = implied;
    }
    Header header = {objectLayout, std::nullopt};
    if (shapeOf(described, false, layout).element) header.count = shapeOf(type, true, layout).count;
    addHeader(*object, header);
  }
}

void lowerLayout(GlobalVariable &declared, Type *type) {
  if (declared.isDeclaration()) return declared.setSection("");
  GlobalVariable *lowered =
      createLayout(*declared.getParent(), type, declared.getInitializer()->getAggregateElement(0U));
  lowered->setLinkage(declared.getLinkage());
  lowered->setVisibility(declared.getVisibility());
  lowered->setDSOLocal(declared.isDSOLocal());
  lowered->setComdat(declared.getComdat());
  lowered->takeName(&declared);
  // The dialect's are named by their types, and each image that uses one has a definition.
  if (!lowered->getName().starts_with(kDialectLayoutPrefix)) preventInterposition(*lowered);
  declared.replaceAllUsesWith(lowered);
  declared.eraseFromParent();
}

}  // namespace

void LowerLayoutsPass::transform(Module &module, const Description &collector) {
  // The evidence for the module's collector may be about to go, here or in the optimizer.
  setCollectorFlag(module, collector.name);
  lowerStaticObjects(module);
  for (GlobalVariable &global : make_early_inc_range(module.globals())) {
    if (Type *type = declaredObjectType(global)) lowerLayout(global, type);
  }
}

}  // namespace tenure
