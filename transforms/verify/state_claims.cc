// A claim says only where the references are, and counts positions as the calling convention does,
// so that C, LLVM IR and MLIR agree however each groups values. A declaration claims only what its
// uses rely on. The pass runs before the optimizer, which deletes and retypes declarations.

#include "transforms/verify/state_claims.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "transforms/ir/global_roots.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/marks.h"
#include "transforms/ir/packed.h"
#include "transforms/ir/slots.h"
#include "transforms/ir/traits.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;

// Spells where the references of a type are: in which integer registers, or at which offsets.
class Positions {
 public:
  explicit Positions(const DataLayout &layout) : layout_(layout) {}

  std::string inRegisters(ArrayRef<Type *> types) {
    std::string text;
    uint64_t position = 0;
    for (Type *type : types) {
      spell(type, position, false, text);
      position += registersOf(type);
    }
    return text;
  }

  std::string inMemory(Type *type) {
    std::string text;
    spell(type, 0, true, text);
    return text;
  }

  // Whether a type with no references says that there are none. A union has the type of one
  // member, and some front ends give every struct the type of an array.
  bool isCredible(Type *type) {
    if (auto known = credible_.find(type); known != credible_.end()) return known->second;
    auto *record = dyn_cast<StructType>(type);
    bool result = !type->isArrayTy() || !type->getArrayElementType()->isIntegerTy() ||
                  layout_.getTypeAllocSize(type) < kWordSize;
    if (record)
      result = record->isSized() && !(record->hasName() && record->getName().starts_with("union."));
    result = result && all_of(type->subtypes(), [&](Type *part) { return isCredible(part); });
    return credible_[type] = result;
  }

 private:
  // The references after this much text are left out.
  static constexpr size_t kMaxLength = 4096;

  uint64_t registersOf(Type *type) {
    if (type->isIntegerTy()) return divideCeil(type->getIntegerBitWidth(), 64);
    if (!type->isAggregateType()) return type->isPointerTy() || isReference(type);
    if (auto known = registers_.find(type); known != registers_.end()) return known->second;
    uint64_t count = 0;
    for (Type *part : type->subtypes()) count += registersOf(part);
    return registers_[type] = type->isArrayTy() ? count * type->getArrayNumElements() : count;
  }

  void spell(Type *type, uint64_t position, bool isMemory, std::string &text) {
    if (text.size() > kMaxLength || !withReferences_.includes(type) || !type->isSized()) return;
    if (auto *record = dyn_cast<StructType>(type)) {
      uint64_t next = position;
      for (auto [index, part] : enumerate(record->elements())) {
        if (isMemory) next = position + layout_.getStructLayout(record)->getElementOffset(index);
        spell(part, next, isMemory, text);
        next += registersOf(part);
      }
    } else if (auto *array = dyn_cast<ArrayType>(type)) {
      Type *element = array->getElementType();
      uint64_t step = isMemory ? layout_.getTypeAllocSize(element) : registersOf(element);
      for (uint64_t index : seq(array->getNumElements())) {
        size_t before = text.size();
        spell(element, position + index * step, isMemory, text);
        if (text.size() == before) break;
      }
    } else {
      text += utostr(position) + (type->isVectorTy() ? "v " : " ");
    }
  }

  const DataLayout &layout_;
  ReferenceTypes withReferences_;
  DenseMap<Type *, uint64_t> registers_;
  DenseMap<Type *, bool> credible_;
};

// The line of a definition, or else of a use.
std::string locationOf(const GlobalValue &symbol) {
  const auto *function = dyn_cast<Function>(&symbol);
  if (const DISubprogram *info =
          function && !function->isDeclaration() ? function->getSubprogram() : nullptr) {
    return (info->getFilename() + ":" + Twine(info->getLine())).str();
  }
  for (const User *user : symbol.users()) {
    const auto *instruction = dyn_cast<Instruction>(user);
    const DILocation *at = instruction ? instruction->getDebugLoc().get() : nullptr;
    if (at && at->getLine() != 0) return (at->getFilename() + ":" + Twine(at->getLine())).str();
  }
  return symbol.getParent()->getModuleIdentifier();
}

// What the uses of a declaration take from its type.
struct Reliance {
  bool onResult = false;
  bool onParameters = false;
};

Reliance relianceOn(const Function &declaration) {
  FunctionType *type = declaration.getFunctionType();
  bool isPrototyped = !type->isVarArg() || type->getNumParams() != 0;
  if (!isPrototyped || declaration.hasFnAttribute(kNativeAttribute) ||
      declaration.hasFnAttribute(kLeafAttribute)) {
    return {};
  }
  bool hasReferences = any_of(type->subtypes(), [](Type *part) { return holdsReferences(part); });
  Reliance reliance;
  for (const Use &use : declaration.uses()) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    if (!call || !call->isCallee(&use)) {
      // A front end that only wants the address may give any type.
      reliance.onResult |= hasReferences || type->getReturnType()->isPointerTy();
      reliance.onParameters |= hasReferences;
    } else if (call->getFunctionType() == type) {
      CallKind kind = classify(*call);
      bool isPlainlyNative =
          kind == CallKind::kNative && !hasReferences && !call->hasFnAttr(kNativeAttribute);
      reliance.onResult |= kind == CallKind::kManaged || isPlainlyNative;
      // Native code passes pinned objects as raw pointers.
      reliance.onParameters |= kind == CallKind::kManaged;
    }
  }
  return reliance;
}

class Finder {
 public:
  Finder(const Module &module, std::vector<Claim> &claims)
      : layout_(module.getDataLayout()),
        positions_(layout_),
        isManaged_(collectorOf(module) != nullptr),
        claims_(claims) {}

  void visit(const GlobalValue &symbol) {
    StringRef name = symbol.getName();
    if (symbol.hasLocalLinkage() || name.empty() || name.starts_with("llvm.") ||
        name.starts_with("tenure.") || name.starts_with("tenure_")) {
      return;
    }
    const GlobalObject *object = isa<GlobalIFunc>(symbol) ? nullptr : symbol.getAliaseeObject();
    if (const auto *function = dyn_cast_or_null<Function>(object)) visitFunction(symbol, *function);
    // With words, a definition's type shows other slots than clang's for a declaration does.
    const auto *variable = dyn_cast<GlobalVariable>(&symbol);
    if (variable && !(usesWords(*symbol.getParent()) &&
                      (holdsWords(variable->getValueType()) || variable->isDeclaration())))
      visitVariable(*variable);
  }

 private:
  void visitFunction(const GlobalValue &symbol, const Function &function) {
    // A mangled name has the parameters' types, and each user of an inline function defines it.
    bool isMangled = symbol.getName().starts_with("_Z");
    if (isMangled && symbol.isDiscardableIfUnused()) return;
    bool isDefined = !function.isDeclarationForLinker();
    Reliance reliance = isDefined ? Reliance{true, true} : relianceOn(function);
    Type *result = function.getReturnType();
    if (reliance.onResult && (isDefined || !result->isVoidTy())) {
      add(Topic::kResult, symbol, positions_.inRegisters(result));
    }
    SmallVector<Type *> inRegisters;
    std::string inMemory;
    bool hasByVal = false, isByValCredible = true, isCoerced = false;
    for (const Argument &argument : function.args()) {
      if (Type *type = argument.getParamStructRetType(); type && reliance.onResult && shows(type)) {
        add(Topic::kSret, symbol, positions_.inMemory(type));
      }
      if (Type *type = argument.getParamByValType()) {
        hasByVal = true;
        isByValCredible &= shows(type);
        inMemory += positions_.inMemory(type) + ";";
      } else {
        inRegisters.push_back(argument.getType());
      }
      isCoerced |= function.getAttributes().hasParamAttr(argument.getArgNo(), kCoercedAttribute);
    }
    if (!reliance.onParameters || isMangled) return;
    // clang declares such a parameter as an integer, and another front end as a reference.
    std::string convention = function.hasFnAttribute(kStructsInMemoryAttribute) ? "m" : "";
    if (!isCoerced)
      add(Topic::kParameters, symbol, positions_.inRegisters(inRegisters) + convention);
    if (hasByVal && isByValCredible) add(Topic::kByval, symbol, StringRef(inMemory).rtrim(';'));
  }

  void visitVariable(const GlobalVariable &variable) {
    if (Type *object = declaredObjectType(variable)) {
      if (variable.isDeclaration() || variable.getName().starts_with(kDialectLayoutPrefix) ||
          !object->isSized())
        return;
      ObjectShape shape = shapeOf(object, false, layout_);
      std::string content = positions_.inMemory(object) + "/" + utostr(shape.fixedSize);
      if (shape.element) {
        content += "/" + positions_.inMemory(shape.element) + "/" +
                   utostr(layout_.getTypeAllocSize(shape.element));
      }
      return add(Topic::kLayout, variable, content);
    }
    Type *type = variable.getValueType();
    while (type->isAggregateType() && type->getNumContainedTypes() == 1)
      type = type->getContainedType(0);
    auto *record = dyn_cast<StructType>(variable.getValueType());
    if (record && record->hasName() && record->getName().starts_with("union.")) return;
    if (type->isPointerTy() && (!variable.isDeclaration() || !variable.use_empty())) {
      add(Topic::kVariable, variable, positions_.inMemory(type));
    }
  }

  bool shows(Type *type) { return holdsReferences(type) || positions_.isCredible(type); }

  // In a native module, the address space of references may mean something else.
  void add(Topic topic, const GlobalValue &symbol, StringRef content) {
    if (!isManaged_ && !content.empty()) return;
    claims_.push_back(Claim::onSymbol(topic, GlobalValue::dropLLVMManglingEscape(symbol.getName()),
                                      content, locationOf(symbol)));
  }

  const DataLayout &layout_;
  Positions positions_;
  bool isManaged_;
  std::vector<Claim> &claims_;
};

// Removes the strings in which a front end gave claims.
std::vector<Claim> takeGivenClaims(Module &module) {
  auto isGiven = [](const Constant *constant) {
    const auto *global = dyn_cast<GlobalVariable>(constant);
    return global && global->getSection() == kClaimsSection;
  };
  std::vector<Claim> claims;
  if (none_of(make_pointer_range(module.globals()), isGiven)) return claims;
  removeFromUsedLists(module, isGiven);
  for (GlobalVariable &global : make_early_inc_range(module.globals())) {
    if (!isGiven(&global)) continue;
    const auto *text =
        global.hasInitializer() ? dyn_cast<ConstantDataArray>(global.getInitializer()) : nullptr;
    if (text && text->isString()) append_range(claims, readClaims(text->getAsString()));
    global.removeDeadConstantUsers();
    if (global.use_empty()) global.eraseFromParent();
  }
  return claims;
}

void define(Module &module, const Claim &claim) {
  if (module.getNamedValue(claim.symbol)) return;
  Type *nothing = ArrayType::get(Type::getInt8Ty(module.getContext()), 0);
  auto *global = new GlobalVariable(module, nothing, true, GlobalValue::ExternalLinkage,
                                    Constant::getNullValue(nothing), claim.symbol);
  global->setVisibility(GlobalValue::HiddenVisibility);
  global->setComdat(module.getOrInsertComdat(claim.group));
  // Or else its section would repeat its name.
  global->setSection(kReadOnlySection);
}

bool makesClaims(const Module &module) {
  if (const Description *collector = collectorOf(module)) {
    return collector->hasStackTables() && !module.getModuleFlag(kRegisteredByHostFlag);
  }
  return !isLowered(module) && !isPacked(module) && canStateClaims(module) &&
         none_of(module, [](const Function &function) { return function.hasGC(); });
}

}  // namespace

std::vector<Claim> stateClaims(Module &module) {
  std::vector<Claim> claims = takeGivenClaims(module);
  if (makesClaims(module)) {
    Finder finder(module, claims);
    for (const GlobalValue &symbol : module.global_values()) finder.visit(symbol);
  } else {
    claims.clear();
  }
  for (const GlobalVariable &global : module.globals()) {
    if (!global.hasComdat()) continue;
    auto earlier =
        Claim::read(global.getName(), global.getComdat()->getName(), module.getModuleIdentifier());
    if (earlier) claims.push_back(*std::move(earlier));
  }
  for (const Claim &claim : claims) define(module, claim);
  // Of two on one matter, only the first was defined.
  std::erase_if(claims, [&](const Claim &claim) {
    const Comdat *group = module.getNamedValue(claim.symbol)->getComdat();
    return !group || group->getName() != claim.group;
  });
  return claims;
}

PreservedAnalyses StateClaimsPass::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  bool changed = collectorOf(module) != nullptr;
  if (changed) stateClaims(module);
  changed |= !takeGivenClaims(module).empty();
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

}  // namespace tenure
