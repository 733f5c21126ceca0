#include "transforms/lower/zeroed_objects.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/ir/layouts.h"

namespace tenure {
namespace {

using namespace llvm;

// A smaller one would save no page.
constexpr uint64_t kLeastSize = 4096;

bool isLargeAndZeroed(const GlobalVariable &cell) {
  if (!cell.hasMetadata(kCellMetadata) || cell.isDeclarationForLinker() || cell.hasSection())
    return false;
  const auto *contents = dyn_cast<ConstantStruct>(cell.getInitializer());
  return contents && contents->getOperand(contents->getNumOperands() - 1)->isNullValue() &&
         cell.getDataLayout().getTypeAllocSize(cell.getValueType()) >= kLeastSize;
}

}  // namespace

void writeHeadersOnLoad(Module &module, int priority) {
  IRBuilder<> builder(module.getContext());
  for (GlobalVariable *cell : to_vector(make_pointer_range(module.globals()))) {
    if (!isLargeAndZeroed(*cell)) continue;
    Function *constructor = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                             GlobalValue::InternalLinkage, "tenure.header", module);
    constructor->setComdat(cell->getComdat());
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", constructor));
    for (auto [index, member] : enumerate(cell->getInitializer()->operand_values())) {
      if (!cast<Constant>(member)->isNullValue())
        builder.CreateStore(member, builder.CreateStructGEP(cell->getValueType(), cell, index));
    }
    builder.CreateRetVoid();
    cell->setInitializer(Constant::getNullValue(cell->getValueType()));
    cell->setConstant(false);
    appendToGlobalCtors(module, constructor, priority, cell->hasComdat() ? cell : nullptr);
  }
}

}  // namespace tenure
