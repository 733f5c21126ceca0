#include "transforms/ir/global_roots.h"

#include "collector/flows.h"
#include "llvm/IR/IRBuilder.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/slots.h"

namespace tenure {
namespace {

using namespace llvm;

// For a thread-local, a function that gives the calling thread's address.
Constant *rootAddress(GlobalVariable &global, uint64_t offset) {
  IRBuilder<> builder(global.getContext());
  if (!global.isThreadLocal()) {
    return ConstantExpr::getPointerBitCastOrAddrSpaceCast(
        ConstantExpr::getGetElementPtr(builder.getInt8Ty(), &global, builder.getInt64(offset)),
        builder.getPtrTy());
  }
  Function *getter =
      Function::Create(FunctionType::get(builder.getPtrTy(), false), GlobalValue::InternalLinkage,
                       "tenure.root." + global.getName(), global.getParent());
  getter->setComdat(global.getComdat());
  builder.SetInsertPoint(BasicBlock::Create(global.getContext(), "", getter));
  builder.CreateRet(
      builder.CreatePtrAdd(builder.CreateThreadLocalAddress(&global), builder.getInt64(offset)));
  return getter;
}

Constant *flowsEntry(GlobalVariable &flows) {
  IRBuilder<> builder(flows.getContext());
  uint64_t count = flows.getDataLayout().getTypeAllocSize(flows.getValueType()) / sizeof(Flow);
  return ConstantStruct::getAnon(
      {rootAddress(flows, 0), builder.getInt32(count), builder.getInt32(0), builder.getInt64(0)});
}

}  // namespace

SmallVector<Constant *> globalRootsOf(GlobalVariable &global) {
  if (global.hasInitializer() && global.getName().contains(kFlowsVariable))
    return {flowsEntry(global)};
  if (global.isDeclarationForLinker() || global.isConstant() ||
      global.getName().starts_with("llvm.")) {
    return {};
  }
  const DataLayout &layout = global.getDataLayout();
  SmallVector<Run> runs = runsOf(global.getValueType(), layout);
  if (runs.empty()) return {};
  global.setAlignment(std::max(layout.getPreferredAlign(&global), Align(kWordSize)));
  if (global.hasCommonLinkage()) global.setLinkage(GlobalValue::WeakAnyLinkage);
  IRBuilder<> builder(global.getContext());
  return map_to_vector(runs, [&](const Run &run) {
    return ConstantStruct::getAnon({rootAddress(global, run.offset), builder.getInt32(run.stride),
                                    builder.getInt32(run.count),
                                    builder.getInt64(global.isThreadLocal())});
  });
}

GlobalVariable *createTable(Module &module, ArrayRef<Constant *> entries, StringRef name) {
  auto *type = ArrayType::get(entries.front()->getType(), entries.size());
  auto *table = new GlobalVariable(module, type, false, GlobalValue::PrivateLinkage,
                                   ConstantArray::get(type, entries), name);
  table->setAlignment(Align(kWordSize));
  return table;
}

}  // namespace tenure
