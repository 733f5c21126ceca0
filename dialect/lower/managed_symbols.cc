// Adds managed IR's functions, layouts and bindings to a module, each once.
//
// A layout is `linkonce`, under a name that its type determines, so the linker keeps one for each
// type and a type test compares addresses. The file that has the type's gc.layout defines it
// strongly instead, and its word then holds for the others. Stored objects depend on these names.

#include "dialect/lower/managed_symbols.h"

#include "collector/claims/claim.h"
#include "collector/description.h"
#include "collector/managed_names.h"
#include "dialect/lower/patterns.h"
#include "dialect/types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// Replaces one member of a struct global's initial value by what `build` makes.
void setMember(LLVM::GlobalOp global, int64_t position, function_ref<Value(OpBuilder &)> build) {
  Operation *result = global.getInitializerBlock()->getTerminator();
  OpBuilder builder(result);
  Value member = build(builder);
  result->setOperand(0, LLVM::InsertValueOp::create(builder, global.getLoc(), result->getOperand(0),
                                                    member, ArrayRef(position)));
}

}  // namespace

void ManagedSymbols::index() {
  index_.emplace();
  for (auto symbol : module_.getOps<SymbolOpInterface>()) (*index_)[symbol.getName()] = symbol;
}

Operation *ManagedSymbols::lookup(StringRef name) {
  return index_ ? index_->lookup(name) : module_.lookupSymbol(name);
}

// At the front, where a search with no index ends soonest.
void ManagedSymbols::insert(StringRef name, Operation *symbol) {
  module_.getBody()->push_front(symbol);
  if (index_) (*index_)[name] = symbol;
}

InFlightDiagnostic ManagedSymbols::refuseName(Operation *symbol, StringRef name) {
  failed_ = true;
  return symbol->emitError() << "the name '" << name << "' is reserved";
}

void ManagedSymbols::declare(StringRef name, LLVM::LLVMFunctionType type, Location loc) {
  Operation *existing = lookup(name);
  if (!existing) {
    OpBuilder builder(module_.getContext());
    return insert(name, LLVM::LLVMFuncOp::create(builder, loc, name, type));
  }
  // The verifier compares the signature of a func.func with its calls, once both are converted.
  auto function = dyn_cast<FunctionOpInterface>(existing);
  if (function && function.isExternal() &&
      (isa<func::FuncOp>(existing) || function.getFunctionType() == type)) {
    return;
  }
  refuseName(existing, name) << " for a declaration of type " << type;
}

LLVM::GlobalOp ManagedSymbols::constant(StringRef name, Type type, Location loc,
                                        function_ref<void(LLVM::GlobalOp)> finish) {
  if (Operation *existing = lookup(name)) {
    auto global = dyn_cast<LLVM::GlobalOp>(existing);
    if (global && global.getInitializerBlock()) return global;
    refuseName(existing, name);
    return {};
  }
  OpBuilder builder(module_.getContext());
  auto global = LLVM::GlobalOp::create(builder, loc, type, /*isConstant=*/true,
                                       LLVM::Linkage::Private, name, Attribute());
  builder.createBlock(&global.getInitializerRegion());
  LLVM::ReturnOp::create(builder, loc, LLVM::ZeroOp::create(builder, loc, type).getResult());
  insert(name, global);
  finish(global);
  return global;
}

void ManagedSymbols::addString(StringRef name, StringRef section, StringRef text) {
  if (Operation *existing = lookup(name)) {
    refuseName(existing, name);
    return;
  }
  OpBuilder builder = OpBuilder::atBlockEnd(module_.getBody());
  Type type = LLVM::LLVMArrayType::get(builder.getI8Type(), text.size());
  LLVM::GlobalOp::create(builder, module_.getLoc(), type, /*isConstant=*/true,
                         LLVM::Linkage::Private, name, builder.getStringAttr(text))
      .setSection(section);
}

FlatSymbolRefAttr ManagedSymbols::cString(StringRef name, StringRef text, Location loc) {
  Builder builder(module_.getContext());
  Type type = LLVM::LLVMArrayType::get(builder.getI8Type(), text.size() + 1);
  constant(name, type, loc, [&](LLVM::GlobalOp string) {
    Operation *result = string.getInitializerBlock()->getTerminator();
    Operation *zero = result->getOperand(0).getDefiningOp();
    OpBuilder body(result);
    result->setOperand(
        0, LLVM::ConstantOp::create(body, loc, type, builder.getStringAttr(text.str() + '\0')));
    zero->erase();
  });
  return FlatSymbolRefAttr::get(module_.getContext(), name);
}

// A record or variant that is not held by value counts by name alone, since a file may lack its
// body.
uint64_t ManagedSymbols::digest(Type type, bool byValue) {
  if (uint64_t known = digests_.lookup({type, byValue})) return known;
  std::string text;
  llvm::raw_string_ostream out(text);
  if (Type referent = referentOf(type)) {
    out << type.getAbstractType().getName() << " " << digest(referent, false);
  } else if (auto box = dyn_cast<BoxType>(type)) {
    out << "box " << box.getRaw() << " " << digest(box.getContents(), false);
  } else if (auto array = dyn_cast<ArrayType>(type)) {
    out << "array " << array.getLength() << " " << digest(array.getElementType(), byValue);
  } else if (auto function = dyn_cast<FunctionType>(type)) {
    out << "function " << function.getNumInputs();
    for (Type each : llvm::concat<const Type>(function.getInputs(), function.getResults())) {
      out << " " << digest(each, false);
    }
  } else if (auto record = dyn_cast<RecordType>(type)) {
    out << "record " << llvm::xxh3_64bits(record.getName());
    for (const Field &field : byValue ? record.getFields() : ArrayRef<Field>()) {
      out << " " << llvm::xxh3_64bits(field.name.getValue()) << " " << digest(field.type, true);
    }
  } else if (auto variant = dyn_cast<VariantType>(type)) {
    out << "variant " << llvm::xxh3_64bits(variant.getName());
    for (const Case &each : byValue ? variant.getCases() : ArrayRef<Case>()) {
      out << " case " << llvm::xxh3_64bits(each.name.getValue());
      for (Type member : each.payload) out << " " << digest(member, true);
    }
  } else {
    out << type;
  }
  return digests_[{type, byValue}] = llvm::xxh3_64bits(text);
}

std::string ManagedSymbols::layoutName(Type object) {
  std::string name = kDialectLayoutPrefix.str();
  // For the linker's messages.
  if (isa<RecordType, VariantType>(object)) {
    for (char letter : nameOf(object)) name += llvm::isAlnum(letter) ? letter : '_';
    name += '.';
  }
  return name + llvm::utohexstr(digest(object, true), /*LowerCase=*/true);
}

LLVM::GlobalOp ManagedSymbols::layoutGlobal(Type object, Location loc) {
  MLIRContext *context = module_.getContext();
  Type type = LLVM::LLVMStructType::getLiteral(
      context, {LLVM::LLVMPointerType::get(context),
                LLVM::LLVMArrayType::get(typeInMemory(object, types_), 0)});
  return constant(layoutName(object), type, loc, [](LLVM::GlobalOp layout) {
    layout.setSection(kLayoutSection);
    layout.setLinkage(LLVM::Linkage::Linkonce);
  });
}

FlatSymbolRefAttr ManagedSymbols::layoutOf(Type object, Location loc) {
  layoutGlobal(object, loc);
  return FlatSymbolRefAttr::get(module_.getContext(), layoutName(object));
}

void ManagedSymbols::setWord(Type object, Attribute word, Location loc) {
  LLVM::GlobalOp layout = layoutGlobal(object, loc);
  if (!layout) return;
  if (layout.getLinkage() == LLVM::Linkage::External) {
    failed_ = true;
    (emitError(loc) << object << " already has a gc.layout").attachNote(layout.getLoc())
        << "it is here";
    return;
  }
  layout->setLoc(loc);
  layout.setLinkage(LLVM::Linkage::External);
  setMember(layout, 0, [&](OpBuilder &builder) -> Value {
    Type pointer = LLVM::LLVMPointerType::get(builder.getContext());
    if (auto symbol = dyn_cast<FlatSymbolRefAttr>(word)) {
      return LLVM::AddressOfOp::create(builder, loc, pointer, symbol);
    }
    Value integer = LLVM::ConstantOp::create(builder, loc, builder.getI64Type(), word);
    return LLVM::IntToPtrOp::create(builder, loc, pointer, integer);
  });
}

void ManagedSymbols::bindLayout(LLVM::GlobalOp object, Type type) {
  MLIRContext *context = module_.getContext();
  Location loc = object.getLoc();
  FlatSymbolRefAttr names[] = {FlatSymbolRefAttr::get(object), layoutOf(type, loc)};
  Type types[] = {LLVM::LLVMPointerType::get(context, kReferenceAddressSpace),
                  LLVM::LLVMPointerType::get(context)};
  constant(("gc.binding." + object.getName()).str(),
           LLVM::LLVMStructType::getLiteral(context, types), loc, [&](LLVM::GlobalOp binding) {
             binding.setSection(kStaticSection);
             for (int64_t position : {0, 1}) {
               setMember(binding, position, [&](OpBuilder &builder) {
                 return LLVM::AddressOfOp::create(builder, loc, types[position], names[position]);
               });
             }
           });
}

FlatSymbolRefAttr ManagedSymbols::noObject(Location loc) {
  constexpr llvm::StringLiteral kName = "gc.no_object";
  constant(kName, IntegerType::get(module_.getContext(), 64), loc,
           [](LLVM::GlobalOp object) { object.setAddrSpace(kReferenceAddressSpace); });
  return FlatSymbolRefAttr::get(module_.getContext(), kName);
}

}  // namespace tenure::gc
