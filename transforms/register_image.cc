// Lists the module's global roots, and adds the constructor that shows the runtime those and the
// stack tables. That ends the lowering.
//
// It runs after the optimizer, which may split or delete globals. Each entry is linked to its
// global, so the linker drops the two together. Every module of an executable or shared object has
// the same constructor, of which the linker keeps one.

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/passes.h"
#include "transforms/support/managed_ir.h"
#include "transforms/support/non_integral.h"
#include "transforms/support/runtime_calls.h"
#include "transforms/support/slots.h"

namespace tenure {
namespace {

using namespace llvm;

// Before every constructor of the program, which may be managed code.
constexpr int kConstructorPriority = 1;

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

GlobalVariable *listRoots(GlobalVariable &global, ArrayRef<Run> runs) {
  IRBuilder<> builder(global.getContext());
  if (global.hasCommonLinkage()) global.setLinkage(GlobalValue::WeakAnyLinkage);
  SmallVector<Constant *> entries = map_to_vector(runs, [&](const Run &run) {
    return ConstantStruct::getAnon({rootAddress(global, run.offset), builder.getInt32(run.stride),
                                    builder.getInt32(run.count),
                                    builder.getInt64(global.isThreadLocal())});
  });
  auto *type = ArrayType::get(entries.front()->getType(), entries.size());
  auto *table = new GlobalVariable(*global.getParent(), type, false, GlobalValue::PrivateLinkage,
                                   ConstantArray::get(type, entries), "tenure.roots");
  table->setSection(TENURE_ROOTS_SECTION);
  table->setAlignment(Align(kWordSize));
  table->setComdat(global.getComdat());
  table->setMetadata(LLVMContext::MD_associated,
                     MDNode::get(global.getContext(), ValueAsMetadata::get(&global)));
  return table;
}

void listGlobalRoots(Module &module) {
  SmallVector<GlobalValue *> tables;
  for (GlobalVariable *global : to_vector(make_pointer_range(module.globals()))) {
    if (global->isDeclarationForLinker() || global->isConstant() ||
        global->getName().starts_with("llvm.")) {
      continue;
    }
    SmallVector<Run> runs = runsOf(global->getValueType(), module.getDataLayout());
    if (runs.empty()) continue;
    global->setAlignment(
        std::max(module.getDataLayout().getPreferredAlign(global), Align(kWordSize)));
    tables.push_back(listRoots(*global, runs));
  }
  appendToCompilerUsed(module, tables);
}

// The linker defines these for a section that exists, and leaves them null otherwise.
Constant *sectionBound(Module &module, const Twine &name) {
  auto *bound = cast<GlobalValue>(runtimeVariable(module, name.str()));
  bound->setLinkage(GlobalValue::ExternalWeakLinkage);
  bound->setVisibility(GlobalValue::HiddenVisibility);
  return bound;
}

void addConstructor(Module &module, const Description &collector) {
  IRBuilder<> builder(module.getContext());
  const TenureTagging &tags = collector.tagging;
  uint64_t tagging[] = {tags.tag_mask, tags.immediate_mask, tags.immediate_value,
                        tags.immediate_negated};
  // Modules that disagree about the collector keep a constructor each, and the runtime refuses
  // them.
  std::string name = kImageSymbolPrefix.str() + collector.linkSymbol() + "." + collector.name +
                     "." +
                     utohexstr(xxh3_64bits({reinterpret_cast<uint8_t *>(tagging), sizeof tagging}));
  Comdat *group = module.getOrInsertComdat(name);

  GlobalVariable *collectorName =
      builder.CreateGlobalString(collector.name, "tenure.name", 0, &module);
  SmallVector<Constant *> fields = {runtimeVariable(module, collector.linkSymbol()), collectorName,
                                    ConstantDataArray::get(module.getContext(), tagging)};
  for (StringRef section : {TENURE_FRAMES_SECTION, TENURE_ROOTS_SECTION, TENURE_THUNKS_SECTION}) {
    fields.push_back(sectionBound(module, "__start_" + section));
    fields.push_back(sectionBound(module, "__stop_" + section));
  }
  Constant *contents = ConstantStruct::getAnon(fields);
  auto *image = new GlobalVariable(module, contents->getType(), true,
                                   GlobalValue::LinkOnceODRLinkage, contents, name);
  image->setVisibility(GlobalValue::HiddenVisibility);
  image->setComdat(group);

  Function *constructor = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                           GlobalValue::InternalLinkage, "tenure.register", module);
  constructor->setComdat(group);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", constructor));
  callRuntime(builder, "tenure_register_image", builder.getVoidTy(), {image});
  builder.CreateRetVoid();
  appendToGlobalCtors(module, constructor, kConstructorPriority, image);
}

}  // namespace

void RegisterImagePass::transform(Module &module, const Description &collector) {
  listGlobalRoots(module);
  addConstructor(module, collector);
  // A function's areas are its own: they would be wrong in a caller's frame.
  for (Function *function : managedFunctions(module)) {
    function->removeFnAttr(Attribute::AlwaysInline);
    function->addFnAttr(Attribute::NoInline);
  }
  restoreDataLayout(module);
  module.setModuleFlag(Module::Error, kLoweredFlag, TENURE_ABI_VERSION);
}

}  // namespace tenure
