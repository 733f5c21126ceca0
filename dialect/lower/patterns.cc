#include "dialect/lower/patterns.h"

#include "collector/description.h"
#include "collector/word_size.h"
#include "dialect/lower/switches.h"
#include "dialect/op_support.h"
#include "dialect/variant_layout.h"
#include "transforms/target/target.h"

using namespace mlir;

namespace tenure::gc {
namespace {

class LoweringPattern : public ConversionPattern {
 public:
  LoweringPattern(const TypeConverter &types, MLIRContext *context, StringRef name,
                  unsigned benefit, Patterns::Lower lower, ManagedSymbols *symbols)
      : ConversionPattern(types, name, benefit, context),
        lower_(std::move(lower)),
        symbols_(symbols) {}

  using ConversionPattern::matchAndRewrite;

  LogicalResult matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                                ConversionPatternRewriter &rewriter) const override {
    if (symbols_) return rewrite(op, operands, rewriter, *symbols_);
    auto module = op->getParentOfType<ModuleOp>();
    if (!module || failed(checkLowerable(op))) return failure();
    setDefaultTarget(module);
    ManagedSymbols symbols(module, *getTypeConverter());
    return rewrite(op, operands, rewriter, symbols);
  }

 private:
  LogicalResult rewrite(Operation *op, ArrayRef<Value> operands,
                        ConversionPatternRewriter &rewriter, ManagedSymbols &symbols) const {
    Lowered results = lower_(op, operands, {rewriter, *getTypeConverter(), symbols, op->getLoc()});
    if (symbols.failed()) return failure();
    rewriter.replaceOp(op, results);
    return success();
  }

  Patterns::Lower lower_;
  ManagedSymbols *symbols_;
};

Type interiorSlotType(MLIRContext *context) {
  Type reference = LLVM::LLVMPointerType::get(context, kReferenceAddressSpace);
  return LLVM::LLVMStructType::getLiteral(context,
                                          {LLVM::LLVMArrayType::get(reference, 0), reference});
}

void addTypeConversions(LLVMTypeConverter &types) {
  MLIRContext *context = &types.getContext();
  Type reference = LLVM::LLVMPointerType::get(context, kReferenceAddressSpace);
  Type pointer = LLVM::LLVMPointerType::get(context);
  types.addConversion([=](RefType) { return reference; });
  types.addConversion([=](PtrType) { return pointer; });
  types.addConversion([=](HeapType) { return pointer; });
  Type interiorSlot = interiorSlotType(context);
  types.addConversion([=](BoxType type) -> Type {
    SmallVector<Type> members = {type.getRaw() ? pointer : interiorSlot};
    members.append(type.getNumIntegers(), IntegerType::get(context, 64));
    return LLVM::LLVMStructType::getLiteral(context, members);
  });
  types.addConversion([&types](ArrayType type) -> Type {
    Type element = typeInMemory(type.getElementType(), types);
    if (!element || type.isUnranked()) return {};
    return LLVM::LLVMArrayType::get(element, type.isDynamic() ? 0 : type.getLength());
  });
  // The converter remembers its answers, so each record makes one struct.
  types.addConversion([&types](RecordType type) -> Type {
    if (!type.hasBody()) return {};
    auto fields = llvm::map_to_vector(
        type.getFields(), [&](const Field &field) { return typeInMemory(field.type, types); });
    return LLVM::LLVMStructType::getNewIdentified(type.getContext(), type.getName(), fields);
  });
  types.addConversion([=](VariantType type) -> Type {
    if (!type.hasBody()) return {};
    const VariantLayout &layout = type.getLayout();
    SmallVector<Type> fields(layout.references(), reference);
    fields.resize(layout.slots(), interiorSlot);
    for (unsigned bits : layout.integerWidths()) fields.push_back(IntegerType::get(context, bits));
    return LLVM::LLVMStructType::getNewIdentified(context, type.getName(), fields);
  });
}

}  // namespace

Type Lowering::referentTypeOf(Value address) const {
  return typeInMemory(referentOf(address.getType()), types);
}

Type Lowering::pointerType() const { return LLVM::LLVMPointerType::get(rewriter.getContext()); }

Value Lowering::constant(int64_t value) const {
  return create<LLVM::ConstantOp>(rewriter.getI64Type(), value);
}

Value Lowering::widen(Value integer) const {
  if (integer.getType().isInteger(64)) return integer;
  return create<LLVM::SExtOp>(rewriter.getI64Type(), integer);
}

// Export folds this by the target's own layout.
Value Lowering::sizeOf(Type type) const {
  Value second =
      create<LLVM::GEPOp>(pointerType(), types.convertType(type),
                          create<LLVM::ZeroOp>(pointerType()), ArrayRef<LLVM::GEPArg>{1});
  return create<LLVM::PtrToIntOp>(rewriter.getI64Type(), second);
}

Value Lowering::layoutOf(Type object) const {
  return create<LLVM::AddressOfOp>(pointerType(), symbols.layoutOf(object, loc));
}

Value Lowering::isNull(Value pointer) const {
  Value null = create<LLVM::ZeroOp>(pointer.getType());
  return create<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, pointer, null);
}

Value Lowering::element(Type array, Value pointer, Value index) const {
  SmallVector<LLVM::GEPArg, 3> path = {0};
  if (auto record = dyn_cast<RecordType>(array)) {
    path.emplace_back(static_cast<int32_t>(record.getFields().size() - 1));
  }
  path.emplace_back(widen(index));
  return create<LLVM::GEPOp>(pointer.getType(), types.convertType(array), pointer, path,
                             LLVM::GEPNoWrapFlags::inbounds);
}

Value Lowering::call(StringRef name, Type result, ValueRange arguments) const {
  auto type =
      LLVM::LLVMFunctionType::get(result ? result : LLVM::LLVMVoidType::get(rewriter.getContext()),
                                  llvm::to_vector(arguments.getTypes()));
  symbols.declare(name, type, loc);
  return create<LLVM::CallOp>(type, name, arguments).getResult();
}

Value Lowering::clampedCount(Value count) const {
  if (!count) return constant(1);
  return create<LLVM::SMaxOp>(widen(count), constant(0));
}

void Lowering::callBulk(StringRef name, Value target, Value source, Value count,
                        Type element) const {
  Value size = create<LLVM::MulOp>(clampedCount(count), sizeOf(element));
  Value isVolatile = create<LLVM::ConstantOp>(rewriter.getI1Type(), 0);
  auto call = create<LLVM::CallIntrinsicOp>(rewriter.getStringAttr(name),
                                            ValueRange{target, source, size, isVolatile});
  NamedAttrList facts;
  facts.append(LLVM::LLVMDialect::getElementTypeAttrName(),
               TypeAttr::get(typeInMemory(element, types)));
  if (holdsReferences(element)) {
    facts.append(LLVM::LLVMDialect::getAlignAttrName(), rewriter.getI64IntegerAttr(kWordSize));
  }
  auto attributes = llvm::map_to_vector(call.getArgs(), [&](Value argument) -> Attribute {
    return isa<LLVM::LLVMPointerType>(argument.getType()) ? facts.getDictionary(call.getContext())
                                                          : rewriter.getDictionaryAttr({});
  });
  call.setArgAttrsAttr(rewriter.getArrayAttr(attributes));
}

Value Lowering::createPinSlot(Operation *op) const {
  OpBuilder::InsertionGuard guard(rewriter);
  Region *body = op->getParentRegion();
  while (!body->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>())
    body = body->getParentRegion();
  rewriter.setInsertionPointToStart(&body->front());
  return create<LLVM::AllocaOp>(pointerType(), pointerType(), constant(1));
}

Type typeInMemory(Type type, const TypeConverter &types) {
  Type lowered = types.convertType(type);
  if (!lowered || !isa<MemRefType>(type) || !isManagedMemRef(type)) return lowered;
  SmallVector<Type> members(cast<LLVM::LLVMStructType>(lowered).getBody());
  members[0] = members[1] = interiorSlotType(type.getContext());
  return LLVM::LLVMStructType::getLiteral(type.getContext(), members);
}

void Patterns::add(StringRef name, Lower lower) {
  set_.add<LoweringPattern>(types_, set_.getContext(), name, benefit_, std::move(lower), symbols_);
}

void addConversions(LLVMTypeConverter &types, ManagedSymbols *symbols, RewritePatternSet &set) {
  addTypeConversions(types);
  Patterns patterns(set, types, symbols);
  addBoxPatterns(patterns);
  addCallPatterns(patterns);
  addMemoryPatterns(patterns);
  addReferencePatterns(patterns);
  addSymbolPatterns(patterns);
  addVariantPatterns(patterns);
  addSwitchPatterns(set);
}

LogicalResult checkLowerable(Operation *op) {
  if (isa_and_present<GcDialect>(op->getDialect()) && isa<ModuleOp>(op->getParentOp()) &&
      !isa<GlobalOp, LayoutOp, StaticOp>(op)) {
    return op->emitOpError("must be in a function");
  }
  if (auto load = dyn_cast<LoadOp>(op)) return verifyFixedSize(load.getType(), errorAt(op));
  auto store = dyn_cast<StoreOp>(op);
  return store ? verifyFixedSize(store.getValue().getType(), errorAt(op)) : success();
}

void setDefaultTarget(ModuleOp module) {
  StringRef layout = LLVM::LLVMDialect::getDataLayoutAttrName();
  StringRef triple = LLVM::LLVMDialect::getTargetTripleAttrName();
  auto named = module->getAttrOfType<StringAttr>(triple);
  if (named && !isSupportedTarget(llvm::Triple(named.getValue()))) return;
  const Platform &platform = platformOf(llvm::Triple(named ? named.getValue() : ""));
  if (!named) module->setAttr(triple, StringAttr::get(module.getContext(), platform.triple));
  if (!module->hasAttr(layout) && !module.getDataLayoutSpec()) {
    module->setAttr(layout, StringAttr::get(module.getContext(), platform.dataLayout));
  }
}

}  // namespace tenure::gc
