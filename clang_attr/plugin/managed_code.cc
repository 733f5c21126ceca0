// Checks managed C and C++, annotates it for the passes, and sees to it that they run.
//
// A file is managed from where it includes <tenure.h> or names one of Tenure's collectors. The
// plugin changes nothing in any other.

#include <dlfcn.h>

#include "bazel/llvm/versions.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Sema/Sema.h"
#include "clang_attr/declarations.h"
#include "clang_attr/plugin/checks.h"
#include "clang_attr/plugin/implicit_conversions.h"
#include "clang_attr/plugin/interior_flows.h"
#include "clang_attr/plugin/struct_claims.h"
#include "clang_attr/plugin/struct_passing.h"
#include "clang_attr/plugin/type_names.h"
#include "collector/managed_names.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace clang;

constexpr llvm::StringLiteral kFlexibleLayout = "tenure_flexible_layout_";
constexpr llvm::StringLiteral kPassPlugin = "tenure-passes.so";

bool hasPassPlugin(const CodeGenOptions &options) {
  return llvm::any_of(options.PassPlugins, [](const std::string &path) {
    return llvm::sys::path::filename(path) == kPassPlugin;
  });
}

// It lies beside this shared object.
llvm::Error loadPassPlugin(CodeGenOptions &options) {
  Dl_info self = {};
  dladdr(kPassPlugin.data(), &self);
  llvm::SmallString<256> path(llvm::sys::path::parent_path(self.dli_fname));
  llvm::sys::path::append(path, kPassPlugin);
  llvm::Expected<llvm::PassPlugin> plugin = llvm::PassPlugin::Load(path.str().str());
  if (!plugin) return plugin.takeError();
  options.PassBuilderCallbacks.emplace_back([plugin = *plugin](llvm::PassBuilder &builder) {
    plugin.registerPassBuilderCallbacks(builder);
  });
  return llvm::Error::success();
}

std::optional<WrittenAttribute> collectorOf(const FunctionDecl &function) {
  for (const WrittenAttribute &attribute : attributesOf(function)) {
    if (attribute.isCollector) return attribute;
  }
  return std::nullopt;
}

// Where an attribute can go: after `template <...>` and other attributes, and before the rest.
FixItHint insertMark(const FunctionDecl &function, bool hasHeader) {
  return FixItHint::CreateInsertion(function.getInnerLocStart(),
                                    hasHeader ? "TENURE_GC " : "__attribute__((gc(\"tenure\"))) ");
}

class Consumer : public DeclarationConsumer {
 public:
  explicit Consumer(CompilerInstance &compiler)
      : compiler_(compiler),
        context_(compiler.getASTContext()),
        types_(context_),
        conversions_(compiler.getTarget(), [this] { return isManaged(); }) {}

  void HandleTagDeclDefinition(TagDecl *tag) override {
    auto *record = dyn_cast<RecordDecl>(tag);
    if (record) uncheckedRecords_.push_back(record);
    if (auto *enumeration = dyn_cast<EnumDecl>(tag)) checkWordType(*enumeration);
    if (isManaged()) catchUp();
  }

  void handle(FunctionDecl &function) override {
    symbols_.push_back(&function);
    inheritIfLambda(function);
    if (isManaged() && hidesReferencesInIr(function)) {
      annotate(function, IrAttribute::collector(collectorName()).encode(true),
               function.getLocation());
    }
    if (isManaged() && function.hasAttr<FormatAttr>() &&
        !context_.getSourceManager().isInSystemHeader(function.getLocation())) {
      annotate(function, IrAttribute::string(kBorrowsAttribute).encode(false),
               function.getLocation());
    }
    std::optional<WrittenAttribute> collector = collectorOf(function);
    if (collector) noteCollector(*collector);
    if (isManaged()) {
      catchUp();
      checkPassing(function, types_);
      if (!function.isDependentContext() && passesStructInMemory(function, types_)) {
        annotate(function, IrAttribute::string(kStructsInMemoryAttribute).encode(false),
                 function.getLocation());
      }
    }
    if (!isManaged() || !function.doesThisDeclarationHaveABody() || !function.getBody()) return;
    SourceLocation use = checkBody(function, types_, usersLineFor(function), refusedLines_);
    if (SourceLocation torn = use.isValid() ? findTornVariant(function) : SourceLocation();
        torn.isValid()) {
      unsigned line = context_.getSourceManager().getPresumedLineNumber(torn);
      annotate(function, kTornAnnotation.str() + std::to_string(line), torn);
    }
    bool isInMarkedFile = markedFiles_.contains(fileOf(function));
    if (!collector && isInMarkedFile) {
      annotate(function, IrAttribute::collector(collectorName()).encode(true),
               function.getLocation());
    } else if (!collector && use.isValid() && needsMark(function)) {
      report(context_, function.getLocation(), "%0 handles references, so it needs TENURE_GC")
          << &function << insertMark(function, hasHeader());
      note(context_, use, "it handles one here");
      if (markInHeader_.isValid()) {
        note(context_, std::exchange(markInHeader_, {}),
             "TENURE_GC_FILE covers only the file that it is written in, and not those that "
             "include it");
      }
    }
    if (collector || isInMarkedFile || use.isValid()) markManaged(function);
  }

  void handle(VarDecl &variable) override {
    if (!variable.hasGlobalStorage()) return;
    symbols_.push_back(&variable);
    if (!isManaged()) return earlyVariables_.push_back(&variable);
    bool isInBody = variable.isStaticLocal() && context_.getLangOpts().CPlusPlus;
    if (!isInBody && checkInitializer(variable, types_)) markManaged(variable);
    StringRef name = variable.getIdentifier() ? variable.getName() : "";
    QualType type = variable.getType();
    if (name == "tenure_managed_file_") {
      markedFiles_.insert(fileOf(variable));
      if (!context_.getSourceManager().isInMainFile(variable.getLocation()))
        markInHeader_ = variable.getLocation();
    } else if ((name == "tenure_layout_" || name == kFlexibleLayout) && type->isPointerType()) {
      describeLayout(variable, type->getPointeeType());
    } else if (variable.isThisDeclarationADefinition() == VarDecl::DeclarationOnly ||
               type->isIncompleteType()) {
      return;
    } else if (isInManagedMemory(type) || types_.holdsUnionOfReferences(type) ||
               types_.holdsWords(type) ||
               (variable.hasInit() && types_.holdsReferences(type) && !type->isScalarType() &&
                !type->isReferenceType())) {
      describeVariable(variable);
    } else if (types_.holdsReferences(type)) {
      markManaged(variable);
    }
  }

  void HandleTranslationUnit(ASTContext & /*context*/) override {
    CodeGenOptions &options = compiler_.getCodeGenOpts();
    if (!isManaged()) return;
    catchUp();
    if (firstManaged_.isValid()) checkOptions(options);
    if (context_.getDiagnostics().hasErrorOccurred()) return;
    if (VarDecl *claims = firstManaged_.isValid() ? stateStructClaims(symbols_, types_) : nullptr) {
      compiler_.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(claims));
    }
    if (firstManaged_.isValid()) {
      compiler_.getASTConsumer().HandleTopLevelDecl(
          DeclGroupRef(stateInteriorFlows(symbols_, types_, options)));
    }
    // -save-temps disables the passes here, and runs them where this plugin is not called.
    bool losesPasses = !options.SaveTempsFilePrefix.empty() && firstManaged_.isValid();
    if (hasPassPlugin(options) || (options.DisableLLVMPasses && !losesPasses)) return;
    if (losesPasses) {
      report(context_, firstManaged_,
             "with -save-temps, managed code needs the flags of `tenure config --cflags`");
    } else if (llvm::Error error = loadPassPlugin(options)) {
      report(context_, {}, "%0") << llvm::toString(std::move(error));
    }
  }

 private:
  void checkOptions(CodeGenOptions &options) {
    // A function's stack table counts from its start, so the function stays in one piece.
    options.SplitMachineFunctions = false;
    options.BBSections = "none";
    if (options.EmulatedTLS) {
      report(context_, firstManaged_,
             "managed code needs real thread-locals; compile it without -femulated-tls");
    }
  }

  // Where the user's own code has the function instantiated, if that is a system header's.
  SourceLocation usersLineFor(const FunctionDecl &function) const {
    const SourceManager &sources = context_.getSourceManager();
    if (!compiler_.hasSema() || !sources.isInSystemHeader(function.getLocation())) return {};
    for (const auto &step : llvm::reverse(compiler_.getSema().CodeSynthesisContexts)) {
      SourceLocation point = step.PointOfInstantiation;
      if (point.isValid() && !sources.isInSystemHeader(point)) return point;
    }
    return {};
  }

  // clang may have emitted a variable from before the file was managed, with a type of its own.
  void catchUp() {
    for (RecordDecl *record : std::exchange(uncheckedRecords_, {})) {
      checkRecord(*record, types_);
      choosePassing(context_.getTypeDeclType(static_cast<TypeDecl *>(record)), types_);
    }
    for (const VarDecl *variable : std::exchange(earlyVariables_, {})) {
      if (!variable->hasInit() || !types_.holdsUnionOfReferences(variable->getType())) continue;
      report(context_, variable->getLocation(),
             "%0 has references in a union; define it after <tenure.h>")
          << variable;
    }
  }

  // The header's macros are gone from preprocessed source, but its declarations are not.
  bool hasHeader() {
    if (!hasHeader_ && compiler_.hasSema()) {
      IdentifierResolver &names = compiler_.getSema().IdResolver;
      hasHeader_ = names.begin(&context_.Idents.get("tenure_alloc_")) != names.end();
      if (hasHeader_) spellReferencesInDiagnostics(context_);
    }
    return hasHeader_;
  }

  bool isManaged() { return hasHeader() || (collector_ && isOurs(*collector_)); }

  static bool isOurs(const WrittenAttribute &collector) {
    return StringRef(collector.value).starts_with(kDefaultCollector);
  }

  StringRef collectorName() const {
    return collector_ ? StringRef(collector_->value) : StringRef(kDefaultCollector);
  }

  void noteCollector(const WrittenAttribute &collector) {
    if (!collector_) collector_ = collector;
    const WrittenAttribute &first = *collector_;
    if (collector.value == first.value || !(isManaged() || isOurs(collector)) ||
        !otherCollectors_.insert(collector.value).second) {
      return;
    }
    report(context_, collector.location,
           "conflicting collectors: \"%0\" here, and \"%1\" before; a program has one")
        << collector.value << first.value;
    note(context_, first.location, "the earlier one is here");
  }

  // Whether the user can mark it, and knows that it will handle references.
  bool needsMark(const FunctionDecl &function) const {
    return !function.isTemplateInstantiation() && !function.isDefaulted() &&
           !isLambdaCallOperator(&function) &&
           !context_.getSourceManager().isInSystemHeader(function.getLocation());
  }

  StringRef fileOf(const Decl &decl) const {
    PresumedLoc location = context_.getSourceManager().getPresumedLoc(decl.getLocation());
    return location.isValid() ? location.getFilename() : "";
  }

  // In IR its signature may show no reference, and a call of it would be taken for a native one.
  bool hidesReferencesInIr(const FunctionDecl &function) {
    auto hasWords = [&](const ParmVarDecl *parameter) {
      return types_.holdsWords(parameter->getType());
    };
    return !function.isDependentContext() && !function.doesThisDeclarationHaveABody() &&
           llvm::none_of(attributesOf(function),
                         [](const IrAttribute &each) {
                           return each.isCollector || each.key == kNativeAttribute ||
                                  each.key == kLeafAttribute;
                         }) &&
           (types_.holdsWords(function.getReturnType()) || passesStructInMemory(function, types_) ||
            llvm::any_of(function.parameters(), hasWords));
  }

  void markManaged(Decl &decl) {
    if (types_.hasMetWords()) annotate(decl, kWordsAnnotation, decl.getLocation());
    annotate(decl, kManagedAnnotation, decl.getLocation());
    if (firstManaged_.isInvalid()) firstManaged_ = decl.getLocation();
  }

  void describeLayout(VarDecl &variable, QualType type) {
    QualType element =
        type->isIncompleteArrayType() ? context_.getAsArrayType(type)->getElementType() : type;
    if (element->isIncompleteType() || element->isFunctionType() ||
        element->isVariablyModifiedType()) {
      report(context_, variable.getLocation(), "cannot allocate %0, whose size is not known")
          << element;
      return;
    }
    if (variable.getName() == kFlexibleLayout && !types_.hasTail(type)) {
      report(context_, variable.getLocation(),
             "%0 does not end in a flexible array member; use TENURE_NEW or TENURE_NEW_ARRAY")
          << type;
    }
    annotate(variable, kLayoutAnnotation.str() + types_.describe(type), variable.getLocation());
  }

  // A static object that is an array, or has a flexible one, records its length.
  void describeVariable(VarDecl &variable) {
    QualType type = variable.getType();
    uint64_t count = 0;
    bool hasTail = false;
    if (const ConstantArrayType *array = context_.getAsConstantArrayType(type)) {
      count = array->getZExtSize();
      type = context_.getIncompleteArrayType(array->getElementType(), ArraySizeModifier::Normal, 0);
      hasTail = true;
    } else if (types_.hasTail(type)) {
      const ArrayType *tail = context_.getAsArrayType(
          types_.membersOf(*type->getAsRecordDecl()->getDefinition()).back().type);
      hasTail = true;
      if (variable.hasInit() && variable.hasFlexibleArrayInit(context_)) {
        count = variable.getFlexibleArrayInitChars(context_).getQuantity() /
                std::max<uint64_t>(types_.sizeOf(tail->getElementType()), 1);
      }
    }
    StringRef kind =
        hasTail && isInManagedMemory(variable.getType()) ? kFlexibleAnnotation : kRetypeAnnotation;
    annotate(variable, kind.str() + types_.describe(type, count), variable.getLocation());
    markManaged(variable);
  }

  CompilerInstance &compiler_;
  ASTContext &context_;
  ManagedTypes types_;
  ImplicitConversions conversions_;
  bool hasHeader_ = false;
  std::optional<WrittenAttribute> collector_;  // The first that the file names.
  llvm::StringSet<> otherCollectors_;
  llvm::StringSet<> markedFiles_;
  SourceLocation firstManaged_;
  SourceLocation markInHeader_;  // Until a note has mentioned it.
  llvm::DenseSet<SourceLocation> refusedLines_;
  std::vector<RecordDecl *> uncheckedRecords_;
  std::vector<const VarDecl *> earlyVariables_;
  std::vector<const ValueDecl *> symbols_;
};

class Action : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    // The verifier's errors then have lines. This adds nothing to the object file.
    CodeGenOptions &options = compiler.getCodeGenOpts();
    frontend::ActionKind action = compiler.getFrontendOpts().ProgramAction;
    if (options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo &&
        action == frontend::EmitObj) {
      options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    }
    return std::make_unique<Consumer>(compiler);
  }

  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<Action> kRegistration("tenure",
                                                        "Checks and annotates managed code");

}  // namespace
}  // namespace tenure
