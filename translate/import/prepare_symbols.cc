// Prepares a module's own properties, and its functions and globals.

#include "llvm/IR/TypeFinder.h"
#include "mlir/Target/LLVMIR/LLVMImportInterface.h"
#include "translate/import/attributes.h"
#include "translate/import/preparation.h"
#include "translate/residue.h"

namespace tenure::importing {
namespace {

using namespace llvm;

// The operations for these are pure when they should not be, or change or reject valid operands.
bool hasSoundOp(Intrinsic::ID intrinsic) {
  StringRef name = Intrinsic::getBaseName(intrinsic);
  return none_of(
      ArrayRef<StringRef>{"llvm.experimental.constrained.", "llvm.matrix.", "llvm.vector.extract",
                          "llvm.vector.insert", "llvm.vp.inttoptr", "llvm.vp.ptrtoint"},
      [&](StringRef prefix) { return name.starts_with(prefix); });
}

DenseSet<Intrinsic::ID> findIntrinsicsWithOps(mlir::MLIRContext &context) {
  DenseSet<Intrinsic::ID> found;
  for (const auto &dialect : mlir::LLVMImportInterface(&context)) {
    found.insert_range(make_filter_range(dialect.getSupportedIntrinsics(), hasSoundOp));
  }
  return found;
}

// MLIR needs names. Returns the symbols that had none.
DenseSet<GlobalValue *> nameEverything(Module &module) {
  unsigned number = 0;
  TypeFinder types;
  types.run(module, /*onlyNamed=*/false);
  for (StructType *type : types) {
    if (!type->isLiteral() && !type->hasName())
      type->setName((residue::kUnnamedType + Twine(number++)).str());
  }
  DenseSet<GlobalValue *> unnamed;
  for (GlobalValue &global : module.global_values()) {
    if (global.hasName()) continue;
    global.setName("unnamed." + Twine(unnamed.size()));
    unnamed.insert(&global);
  }
  return unnamed;
}

// Only a global can hold a constant outside a function's body.
void stash(Constant *constant, StringRef name, Preparation &preparation,
           mlir::NamedAttrList &residue) {
  auto *holder = new GlobalVariable(preparation.module, constant->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, constant, name);
  residue.set(name,
              mlir::FlatSymbolRefAttr::get(preparation.builder.getContext(), holder->getName()));
}

void prepareFunction(Function &function, Preparation &preparation, mlir::NamedAttrList &residue) {
  // An intrinsic's attributes follow from its name.
  function.setAttributes(function.getIntrinsicID()
                             ? AttributeList()
                             : splitAttributes(function.getAttributes(), function.getFunctionType(),
                                               Holder::kFunction, preparation.builder, residue));
  preparation.takeCallingConvention(function, Holder::kFunction, residue);
  if (function.isDeclaration() && function.hasSection()) {
    residue.set(residue::kSection, preparation.builder.getStringAttr(function.getSection()));
  }
  if (function.hasPrefixData()) {
    stash(function.getPrefixData(), residue::kPrefixData, preparation, residue);
    function.setPrefixData(nullptr);
  }
  if (function.hasPrologueData()) {
    stash(function.getPrologueData(), residue::kPrologueData, preparation, residue);
    function.setPrologueData(nullptr);
  }
  if (function.hasPersonalityFn() && !isa<Function>(function.getPersonalityFn())) {
    stash(function.getPersonalityFn(), residue::kPersonality, preparation, residue);
    // A landing pad needs some function here.
    function.setPersonalityFn(&function);
  }
}

void prepareSymbol(GlobalValue &symbol, bool isUnnamed, Preparation &preparation) {
  mlir::Builder builder = preparation.builder;
  preparation.report.enter(symbol.getName(), isa<Function>(symbol));
  mlir::NamedAttrList residue;
  if (isUnnamed) residue.set(residue::kUnnamed, builder.getUnitAttr());
  if (symbol.hasPartition()) {
    residue.set(residue::kPartition, builder.getStringAttr(symbol.getPartition()));
  }
  for (const residue::Choice &choice : residue::choices()) {
    StringRef value = choice.values[choice.get(symbol)];
    if (!value.empty()) residue.set(choice.name, builder.getStringAttr(value));
  }
  if (auto *object = dyn_cast<GlobalObject>(&symbol)) preparation.metadata.take(*object, residue);
  if (auto *function = dyn_cast<Function>(&symbol))
    prepareFunction(*function, preparation, residue);
  if (auto *variable = dyn_cast<GlobalVariable>(&symbol); variable && variable->hasAttributes()) {
    residue.set(residue::kAttributes,
                encodeAttributes(to_vector(variable->getAttributes()), builder));
  }
  if (residue.empty()) return;
  preparation.removed.ofSymbols[builder.getStringAttr(symbol.getName())] =
      residue.getDictionary(builder.getContext());
}

void prepareOwnProperties(Preparation &preparation) {
  Module &module = preparation.module;
  mlir::Builder builder = preparation.builder;
  mlir::NamedAttrList &residue = preparation.removed.ofModule;
  preparation.report.enter("", false);
  residue.set(residue::kVersion, builder.getI32IntegerAttr(residue::kCurrentVersion));
  residue.set(residue::kSourceFile, builder.getStringAttr(module.getSourceFileName()));
  // Export takes this before `dlti.dl_spec`, which has no place for `ni:`.
  residue.set(mlir::LLVM::LLVMDialect::getDataLayoutAttrName(),
              builder.getStringAttr(module.getDataLayoutStr()));
  if (!module.getModuleInlineAsm().empty()) {
    residue.set(residue::kAssembly, builder.getStringAttr(module.getModuleInlineAsm()));
    module.setModuleInlineAsm("");
  }
  preparation.metadata.takeNamed(module, residue);
}

void takeTable(NodeTable &table, Preparation &preparation) {
  mlir::Builder builder = preparation.builder;
  for (GlobalVariable *stash : table.stashConstants()) {
    preparation.removed.ofSymbols[builder.getStringAttr(stash->getName())] =
        builder.getDictionaryAttr(
            builder.getNamedAttr(residue::kStandsFor, builder.getStringAttr("constant")));
  }
  mlir::ArrayAttr entries = table.entries();
  if (!entries.empty()) preparation.removed.ofModule.set(residue::kNodes, entries);
}

// Upstream's llvm.call_intrinsic cannot be variadic, invoked or unknown to LLVM, but a plain call
// can. And its list of constructors has no place for their data.
bool needsHiding(const GlobalValue &symbol, const Preparation &preparation) {
  if (const auto *function = dyn_cast<Function>(&symbol)) {
    return function->isIntrinsic() && !preparation.hasOwnOp(*function);
  }
  return symbol.getName() == "llvm.global_ctors" || symbol.getName() == "llvm.global_dtors";
}

}  // namespace

void Preparation::hide(GlobalValue &symbol, StringRef realName) {
  mlir::StringAttr real = builder.getStringAttr(realName);
  symbol.setName("hidden." + real.getValue());
  removed.realNames[builder.getStringAttr(symbol.getName())] = real;
}

bool Preparation::takeCallingConvention(CallingConv::ID convention, Holder holder,
                                        mlir::NamedAttrList &residue) {
  using namespace CallingConv;
  bool isKnown = is_contained({Cold, Fast, GHC, PreserveAll, PreserveMost, Swift, SwiftTail, Tail},
                              convention);
  if (convention == C || (isKnown && holder != Holder::kAssembly)) return false;
  residue.set(residue::kCallingConvention, builder.getI32IntegerAttr(static_cast<int>(convention)));
  return true;
}

Removed prepareModule(Module &module, mlir::MLIRContext &context, Report &report) {
  Removed removed;
  mlir::Builder builder(&context);
  NodeTable table(module, builder);
  MetadataEncoder metadata(module, builder, table);
  Preparation preparation = {module,  builder,  report,
                             removed, metadata, findIntrinsicsWithOps(context)};
  DenseSet<GlobalValue *> unnamed = nameEverything(module);
  SmallVector<GlobalValue *> symbols(make_pointer_range(module.global_values()));
  prepareOwnProperties(preparation);
  preparation.records = takeDebugRecords(module, builder, table, removed.recordFunction);
  removed.locations.take(module, builder, table);
  prepareInstructions(preparation);
  for (GlobalValue *symbol : symbols) prepareSymbol(*symbol, unnamed.contains(symbol), preparation);
  takeTable(table, preparation);
  removed.ranges.take(module, builder);
  for (GlobalVariable &symbol : module.globals()) {
    DisguisedZeros zeros(symbol);
    if (symbol.hasInitializer()) {
      report.enter(symbol.getName(), false);
      refuseLongZeros(*symbol.getInitializer(), "write zeros in place of the 'poison'", report);
    }
    if (!zeros.empty()) removed.zeros.try_emplace(builder.getStringAttr(symbol.getName()), zeros);
  }
  // Last, since metadata names symbols.
  for (GlobalValue *symbol : symbols) {
    if (needsHiding(*symbol, preparation)) preparation.hide(*symbol, symbol->getName());
  }
  return removed;
}

}  // namespace tenure::importing
