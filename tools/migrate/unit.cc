#include "tools/migrate/unit.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Frontend/CompilerInstance.h"
#include "tools/migrate/declarators.h"
#include "tools/migrate/flows.h"

namespace tenure::migrate {
namespace {

using namespace clang;

class Visitor : public DynamicRecursiveASTVisitor {
 public:
  Visitor(Program &program, Sources &sources, ASTContext &context)
      : sources_(sources),
        flows_(program, sources, context),
        declarators_(program, sources, flows_.shapes()) {}

  void run(TranslationUnitDecl &unit) {
    for (Decl *decl : unit.decls()) {
      if (!sources_.fileOf(decl->getLocation())) continue;
      const auto *function = dyn_cast<FunctionDecl>(decl);
      if (function && function->doesThisDeclarationHaveABody()) flows_.define(*function);
      if (const auto *variable = dyn_cast<VarDecl>(decl)) flows_.define(*variable);
      TraverseDecl(decl);
    }
    declarators_.finish();
  }

  bool VisitDeclaratorDecl(DeclaratorDecl *decl) override {
    if (!decl->getTypeSourceInfo()) return true;
    flows_.shapes().of(*decl);
    declarators_.add(*decl, decl->getTypeSourceInfo()->getTypeLoc());
    if (const auto *parameter = dyn_cast<ParmVarDecl>(decl))
      declarators_.addArrayParameter(*parameter);
    return true;
  }

  bool VisitTypedefNameDecl(TypedefNameDecl *decl) override {
    declarators_.add(*decl, decl->getTypeSourceInfo()->getTypeLoc());
    declarators_.addTypedef(*decl);
    return true;
  }

  bool VisitForStmt(ForStmt *loop) override {
    declarators_.addLoop(*loop);
    return true;
  }

  bool VisitRecordDecl(RecordDecl *record) override {
    if (record->isCompleteDefinition()) flows_.shapes().define(*record);
    return true;
  }

  bool VisitPointerTypeLoc(PointerTypeLoc pointer) override {
    declarators_.add(pointer);
    return true;
  }

 private:
  Sources &sources_;
  Flows flows_;
  Declarators declarators_;
};

class Consumer : public ASTConsumer {
 public:
  Consumer(Program &program, Preprocessor &preprocessor)
      : program_(program), preprocessor_(preprocessor) {
    preprocessor.addPPCallbacks(std::make_unique<Includes>(includes_));
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    Sources sources(program_, preprocessor_);
    const SourceManager &manager = context.getSourceManager();
    sources.fileOf(manager.getMainFileID());
    for (auto [directive, included] : includes_) {
      FileState *file = sources.fileOf(directive);
      FileID id = manager.translateFile(included);
      sources.fileOf(id);
      if (file && sources.isBoehms(id))
        file->boehmIncludes.insert(manager.getFileOffset(directive));
    }
    Visitor(program_, sources, context).run(*context.getTranslationUnitDecl());
  }

 private:
  using Directives = std::vector<std::pair<SourceLocation, FileEntryRef>>;

  struct Includes : PPCallbacks {
    explicit Includes(Directives &found) : found(found) {}
    void InclusionDirective(SourceLocation hash, const Token &, StringRef, bool, CharSourceRange,
                            OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                            SrcMgr::CharacteristicKind) override {
      if (file) found.emplace_back(hash, *file);
    }
    Directives &found;
  };

  Program &program_;
  Preprocessor &preprocessor_;
  Directives includes_;
};

struct Reader : ASTFrontendAction {
  explicit Reader(Program &program) : program(program) {}
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<Consumer>(program, compiler.getPreprocessor());
  }
  Program &program;
};

}  // namespace

std::unique_ptr<FrontendAction> createReader(Program &program) {
  return std::make_unique<Reader>(program);
}

}  // namespace tenure::migrate
