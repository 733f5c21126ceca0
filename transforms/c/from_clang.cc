// clang's own types do not always show where references lie: a union has the type of one member,
// and a global that of its initializer. So the plugin states types in annotations, and this applies
// them.

#include "transforms/from_clang.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/SourceMgr.h"
#include "transforms/analysis/copies.h"
#include "transforms/c/annotations.h"
#include "transforms/c/atomics.h"
#include "transforms/c/coerced_arguments.h"
#include "transforms/c/conversions.h"
#include "transforms/c/words.h"
#include "transforms/ir/constants.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

class TypeAnnotations {
 public:
  TypeAnnotations(Module &module, Reporter &reporter) : module_(module), reporter_(reporter) {}

  void apply(GlobalVariable &global, StringRef text) {
    bool isLayout = text.consume_front(kLayoutAnnotation);
    bool isFlexible = text.consume_front(kFlexibleAnnotation);
    text.consume_front(kRetypeAnnotation);
    Type *type = typeOf(text);
    if (!type || (isFlexible && !endsInArray(type))) {
      return reporter_.error(&global,
                             "the annotation of " + quote(global.getName()) + " is malformed");
    }
    if (isLayout && (!global.hasInitializer() || !global.isConstant())) {
      return reporter_.error(&global, "the word of TENURE_NEW_WITH_WORD must be a constant");
    }
    if (isLayout) {
      global.replaceAllUsesWith(layoutOf(type, global.getInitializer()));
      standIns_.insert(&global);
    } else if (global.hasInitializer()) {
      retype(global, type);
      if (isFlexible) bind(global, cast<StructType>(type));
    }
  }

  void finish() {
    for (GlobalVariable *global : standIns_) global->eraseFromParent();
  }

 private:
  static bool endsInArray(Type *type) {
    return type->isStructTy() && !type->subtypes().empty() && type->subtypes().back()->isArrayTy();
  }

  // A struct takes the C type's name, which the runtime's messages show.
  Type *typeOf(StringRef text) {
    Type *&type = types_[text];
    if (type) return type;
    auto [name, body] = text.rsplit('\n');
    SMDiagnostic ignored;
    type = parseType(body.str(), ignored, module_);
    if (type && type->isStructTy())
      type = StructType::create(module_.getContext(), type->subtypes(), name);
    return type;
  }

  GlobalVariable *addConstant(Constant *contents, StringRef name, StringRef section) {
    auto *global = new GlobalVariable(module_, contents->getType(), true,
                                      GlobalValue::PrivateLinkage, contents, name);
    global->setSection(section);
    return global;
  }

  GlobalVariable *layoutOf(Type *type, Constant *word = nullptr) {
    if (!word || word->isNullValue()) {
      word = Constant::getNullValue(PointerType::getUnqual(type->getContext()));
    }
    GlobalVariable *&layout = layouts_[{type, word}];
    if (layout) return layout;
    Constant *pair =
        ConstantStruct::getAnon({word, Constant::getNullValue(ArrayType::get(type, 0))});
    return layout = addConstant(pair, "layout", kLayoutSection);
  }

  void retype(GlobalVariable &global, Type *type) {
    const DataLayout &layout = module_.getDataLayout();
    if (Constant *contents = reinterpret(global.getInitializer(), type, layout)) {
      return global.replaceInitializer(contents);
    }
    reporter_.error(&global, "the initializer of " + quote(global.getName()) +
                                 " has a pointer that is not aligned to 8 bytes; do not pack it");
  }

  void bind(GlobalVariable &object, StructType *type) {
    SmallVector<Type *> members(type->elements());
    members.back() = ArrayType::get(members.back()->getArrayElementType(), 0);
    GlobalVariable *layout = layoutOf(StructType::get(type->getContext(), members));
    addConstant(ConstantStruct::getAnon({&object, layout}), "binding", kStaticSection);
  }

  Module &module_;
  Reporter &reporter_;
  StringMap<Type *> types_;
  DenseMap<std::pair<Type *, Constant *>, GlobalVariable *> layouts_;
  SetVector<GlobalVariable *> standIns_;
};

// The plugin has checked each function that the user wrote. The rest are templates, lambdas,
// thunks, implicit members and the initializers of globals.
void completeManagedModule(Module &module, const DenseSet<GlobalValue *> &marked) {
  const auto named = find_if(module, [](const Function &function) { return function.hasGC(); });
  std::string collector = named == module.end() ? kDefaultCollector.str() : named->getGC();
  if (named == module.end()) setCollectorFlag(module, collector);
  auto isReferenceArgument = [](const Argument &argument) {
    return holdsReferences(argument.getType());
  };
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    if (!function.hasGC() &&
        (marked.contains(&function) || findReferenceUse(function) ||
         findCopyOfReferences(function) || any_of(function.args(), isReferenceArgument))) {
      function.setGC(collector);
    }
    if (function.hasGC()) retypeAtomics(function);
  }
  retypeCoercedArguments(module);
  Reporter reporter(module);
  for (Function *function : managedFunctions(module)) lowerConversions(*function, reporter);
  reporter.finish();
}

}  // namespace

bool lowerClangAnnotations(Module &module) {
  bool hadAttributes = lowerAttributeAnnotations(module);
  SmallVector<std::pair<GlobalVariable *, std::string>> typed;
  DenseSet<GlobalValue *> marked;
  bool isManaged = takeAnnotations(module, [&](GlobalValue &subject, StringRef text) {
    auto *global = dyn_cast<GlobalVariable>(&subject);
    if (!global || !(text.starts_with(kLayoutAnnotation) || text.starts_with(kRetypeAnnotation) ||
                     text.starts_with(kFlexibleAnnotation))) {
      if (takeWordsAnnotation(subject, text)) return true;
      if (text == kManagedAnnotation && isa<Function>(subject)) marked.insert(&subject);
      return text == kManagedAnnotation;
    }
    typed.emplace_back(global, text);
    return true;
  });
  if (!isManaged) return hadAttributes;
  Reporter reporter(module);
  TypeAnnotations types(module, reporter);
  // A redeclaration inherits its predecessor's annotation, so the last counts.
  DenseSet<GlobalVariable *> done;
  for (auto &[global, text] : reverse(typed)) {
    if (done.insert(global).second) types.apply(*global, text);
  }
  reporter.finish();
  types.finish();
  dropMemberAnnotations(module);
  completeManagedModule(module, marked);
  return true;
}

}  // namespace tenure
