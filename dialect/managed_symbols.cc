// Adds managed IR's functions, layouts and bindings to a module, each once.

#include "dialect/managed_symbols.h"

#include <string>

#include "collector/description.h"
#include "collector/managed_names.h"

using namespace mlir;

namespace tenure::gc {

LLVM::LLVMFunctionType allocFunctionType(MLIRContext *context) {
  return LLVM::LLVMFunctionType::get(
      LLVM::LLVMPointerType::get(context, kReferenceAddressSpace),
      {LLVM::LLVMPointerType::get(context), IntegerType::get(context, 64)});
}

LLVM::LLVMFunctionType lengthFunctionType(MLIRContext *context) {
  return LLVM::LLVMFunctionType::get(IntegerType::get(context, 64),
                                     {LLVM::LLVMPointerType::get(context, kReferenceAddressSpace)});
}

LogicalResult ManagedSymbols::declare(StringRef name, LLVM::LLVMFunctionType type, Location loc) {
  Operation *existing = table_.lookup(name);
  if (!existing) {
    table_.insert(OpBuilder(module_.getContext()).create<LLVM::LLVMFuncOp>(loc, name, type));
    return success();
  }
  auto function = dyn_cast<LLVM::LLVMFuncOp>(existing);
  if (function && function.isExternal() && function.getFunctionType() == type) return success();
  return existing->emitError() << "the name '" << name << "' is reserved for a declaration of type "
                               << type;
}

LLVM::GlobalOp ManagedSymbols::layoutOf(Type object, Location loc) {
  LLVM::GlobalOp &layout = layouts_[object];
  if (layout) return layout;
  MLIRContext *context = module_.getContext();
  Type type = LLVM::LLVMStructType::getLiteral(
      context, {LLVM::LLVMPointerType::get(context), LLVM::LLVMArrayType::get(object, 0)});
  OpBuilder builder(context);
  layout = addConstant(builder, loc, type, "layout.", kLayoutSection);
  builder.create<LLVM::ReturnOp>(loc, builder.create<LLVM::ZeroOp>(loc, type).getResult());
  return layout;
}

void ManagedSymbols::bindLayout(LLVM::GlobalOp object, Type type) {
  MLIRContext *context = module_.getContext();
  Location loc = object.getLoc();
  LLVM::GlobalOp members[] = {object, layoutOf(type, loc)};
  Type pairType = LLVM::LLVMStructType::getLiteral(
      context, {LLVM::LLVMPointerType::get(context, kReferenceAddressSpace),
                LLVM::LLVMPointerType::get(context)});
  OpBuilder builder(context);
  addConstant(builder, loc, pairType, "binding.", kStaticSection);
  Value pair = builder.create<LLVM::ZeroOp>(loc, pairType);
  for (int64_t position : {0, 1}) {
    Value address = builder.create<LLVM::AddressOfOp>(loc, members[position]);
    pair = builder.create<LLVM::InsertValueOp>(loc, pair, address, ArrayRef(position));
  }
  builder.create<LLVM::ReturnOp>(loc, pair);
}

void ManagedSymbols::replace(Operation *symbol, LLVM::GlobalOp global) {
  Block::iterator place = std::next(symbol->getIterator());
  table_.erase(symbol);
  table_.insert(global, place);
}

LLVM::GlobalOp ManagedSymbols::addConstant(OpBuilder &builder, Location loc, Type type,
                                           StringRef prefix, StringRef section) {
  // The table renames it if the program has taken the name.
  std::string name = (prefix + Twine(nextSuffix_++)).str();
  auto global = builder.create<LLVM::GlobalOp>(loc, type, /*isConstant=*/true,
                                               LLVM::Linkage::Private, name, Attribute());
  global.setSection(section);
  table_.insert(global);
  builder.createBlock(&global.getInitializerRegion());
  return global;
}

}  // namespace tenure::gc
