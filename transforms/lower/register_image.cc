// Lists the module's global roots, and adds the constructor that shows the runtime those and the
// stack tables. That ends the lowering.
//
// It runs after the optimizer, which may split or delete globals. Each entry is linked to its
// global, so the linker drops the two together. Every module of an executable or shared object has
// the same constructor, of which the linker keeps one.
//
// That takes a linker that gathers sections. A collector with no stack tables can do without, and
// so serve other object formats: each module is then an image of its own.

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/ir/global_roots.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/non_integral.h"
#include "transforms/ir/runtime_calls.h"
#include "transforms/ir/traits.h"
#include "transforms/link/inlined.h"
#include "transforms/lower/replaced_layouts.h"
#include "transforms/lower/zeroed_objects.h"
#include "transforms/passes.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

// Before every constructor of the program, which may be managed code.
constexpr int kConstructorPriority = 1;

using Entries = SmallVector<Constant *>;

GlobalVariable *createRoots(Module &module, const Entries &entries, Comdat *group) {
  GlobalVariable *table = createTable(module, entries, "tenure.roots");
  table->setComdat(group);
  return table;
}

Entries traitsEntry(Module &module) {
  IRBuilder<> builder(module.getContext());
  uint32_t traits = traitsOf(module);
  if (traits == 0) return {};
  return {
      ConstantStruct::getAnon({Constant::getNullValue(builder.getPtrTy()), builder.getInt32(traits),
                               builder.getInt32(0), builder.getInt64(0)})};
}

// Like every table it is linked to a global, here one that no linker drops.
void listTraits(Module &module) {
  Entries entry = traitsEntry(module);
  if (entry.empty()) return;
  Type *byte = Type::getInt8Ty(module.getContext());
  auto *owner = new GlobalVariable(module, byte, false, GlobalValue::InternalLinkage,
                                   Constant::getNullValue(byte), "tenure.traits");
  GlobalVariable *table = createRoots(module, entry, nullptr);
  attachTable(*table, TENURE_ROOTS_SECTION, *owner);
  appendToUsed(module, {owner});
  appendToCompilerUsed(module, {table});
}

Constant *taggingOf(Module &module, const Description &collector) {
  const TenureTagging &tags = collector.tagging;
  uint64_t words[] = {tags.tag_mask, tags.immediate_mask, tags.immediate_value,
                      tags.immediate_negated};
  return ConstantDataArray::get(module.getContext(), words);
}

// Modules that disagree about the collector keep a constructor each, and the runtime refuses them.
std::string imageName(const Description &collector) {
  const TenureTagging &tags = collector.tagging;
  uint64_t hash = xxh3_64bits({reinterpret_cast<const uint8_t *>(&tags), sizeof tags});
  return kImageSymbolPrefix.str() + collector.linkSymbol() + "." + collector.name + "." +
         utohexstr(hash);
}

// `bounds` are the last members of a TenureImage.
GlobalVariable *addImage(Module &module, const Description &collector, const Twine &name,
                         ArrayRef<Constant *> bounds, Comdat *group) {
  IRBuilder<> builder(module.getContext());
  SmallVector<Constant *> fields = {
      runtimeVariable(module, collector.linkSymbol()),
      builder.CreateGlobalString(collector.name, "tenure.name", 0, &module),
      taggingOf(module, collector)};
  append_range(fields, bounds);
  Constant *contents = ConstantStruct::getAnon(fields);
  auto *image = new GlobalVariable(module, contents->getType(), true, GlobalValue::InternalLinkage,
                                   contents, name);
  image->setComdat(group);

  Function *constructor = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                           GlobalValue::InternalLinkage, "tenure.register", module);
  constructor->setComdat(group);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", constructor));
  callRuntime(builder, "tenure_register_image", builder.getVoidTy(), {image});
  builder.CreateRetVoid();
  appendToGlobalCtors(module, constructor, kConstructorPriority, group ? image : nullptr);
  return image;
}

void registerSections(Module &module, const Description &collector) {
  SmallVector<GlobalValue *> tables;
  for (GlobalVariable *global : to_vector(make_pointer_range(module.globals()))) {
    Entries entries = globalRootsOf(*global);
    if (entries.empty()) continue;
    GlobalVariable *table = createRoots(module, entries, global->getComdat());
    attachTable(*table, TENURE_ROOTS_SECTION, *global);
    tables.push_back(table);
  }
  appendToCompilerUsed(module, tables);

  SmallVector<Constant *> bounds;
  for (StringRef section : {TENURE_FRAMES_SECTION, TENURE_ROOTS_SECTION, TENURE_THUNKS_SECTION}) {
    bounds.push_back(startOfSection(module, section));
    bounds.push_back(endOfSection(module, section));
  }
  std::string name = imageName(collector);
  GlobalVariable *image = addImage(module, collector, name, bounds, module.getOrInsertComdat(name));
  image->setLinkage(GlobalValue::LinkOnceODRLinkage);
  image->setVisibility(GlobalValue::HiddenVisibility);
}

// The globals of a comdat are an image by themselves, since the linker may drop them.
void registerModule(Module &module, const Description &collector) {
  MapVector<Comdat *, Entries> groups;
  groups[nullptr] = traitsEntry(module);
  for (GlobalVariable *global : to_vector(make_pointer_range(module.globals()))) {
    Entries entries = globalRootsOf(*global);
    if (!entries.empty()) append_range(groups[global->getComdat()], entries);
  }
  IRBuilder<> builder(module.getContext());
  Constant *null = Constant::getNullValue(builder.getPtrTy());
  for (const auto &[group, entries] : groups) {
    Constant *begin = null, *end = null;
    if (!entries.empty()) {
      GlobalVariable *table = createRoots(module, entries, group);
      begin = table;
      end = ConstantExpr::getGetElementPtr(table->getValueType(), table, builder.getInt64(1));
    }
    addImage(module, collector, group ? "tenure.group" : imageName(collector),
             {null, null, begin, end, null, null}, group);
  }
}

}  // namespace

void RegisterImagePass::transform(Module &module, const Description &collector) {
  if (!module.getModuleFlag(kRegisteredByHostFlag)) {
    collector.images == Description::Images::kPerModule ? registerModule(module, collector)
                                                        : registerSections(module, collector);
    writeHeadersOnLoad(module, kConstructorPriority - 1);
    checkLayoutsOnLoad(module, kConstructorPriority);
    avoidCopyRelocations(module);
    weakenLibrarySymbols(module);
  }
  if (module.getModuleFlag(kRegisteredByHostFlag) ||
      collector.images == Description::Images::kLinked) {
    listTraits(module);
  }
  // A function's areas and its test on entry are its own: they would be wrong in a caller's frame.
  for (Function *function : managedFunctions(module)) neverInline(*function);
  // With no stack tables, any LLVM can compile the rest.
  if (!collector.hasStackTables()) {
    for (Function &function : module) function.clearGC();
  }
  avoidFaultsOfBackend(module);
  restoreDataLayout(module);
  module.setModuleFlag(Module::Error, kLoweredFlag, TENURE_ABI_VERSION);
}

}  // namespace tenure
