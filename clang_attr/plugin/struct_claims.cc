// A struct in the heap is claimed whole. Of any other, only the offsets of its references are,
// since C programs may give such a struct a shorter body in some files. A claim covers one struct,
// and those that it holds or points to get their own, so the number of claims is linear.

#include "clang_attr/plugin/struct_claims.h"

#include <unordered_map>

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "collector/claims/claim.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace tenure {
namespace {

using namespace clang;

// Whether it becomes a symbol that ties this file to another. Each file has its own copy of an
// inline function or an instantiation.
bool isShared(const ValueDecl &symbol) {
  if (!symbol.isExternallyVisible() ||
      (symbol.getIdentifier() && symbol.getName().starts_with("tenure_"))) {
    return false;
  }
  if (const auto *function = dyn_cast<FunctionDecl>(&symbol)) {
    return !function->getMostRecentDecl()->isInlined() && !function->isTemplateInstantiation() &&
           !isa<CXXDeductionGuideDecl>(function) &&
           (function->isUsed() || function->isThisDeclarationADefinition());
  }
  const auto &variable = cast<VarDecl>(symbol);
  return !variable.isStaticLocal() &&
         (variable.isUsed() || variable.isThisDeclarationADefinition() != VarDecl::DeclarationOnly);
}

class Finder {
 public:
  explicit Finder(ManagedTypes &types)
      : types_(types), context_(types.context()), names_(context_) {}

  const std::vector<Claim> &claims() const { return claims_; }

  void visit(const ValueDecl &symbol) {
    Targets targets;
    collect(symbol.getType(), isInManagedMemory(symbol.getType()), targets);
    if (const auto *method = dyn_cast<CXXMethodDecl>(&symbol);
        method && method->isImplicitObjectMemberFunction()) {
      collect(method->getThisType(), false, targets);
    }
    if (targets.empty()) return;
    claim(names_.getName(&symbol), targets);
    while (!pending_.empty()) {
      Target owner = pending_.pop_back_val();
      targets.clear();
      for (const ManagedTypes::Member &member : types_.membersOf(*owner.getPointer())) {
        collect(member.type, owner.getInt(), targets);
      }
      const Summary &summary = summaryOf(*owner.getPointer());
      claim(Claim::recordAsOwner(summary.name, summary.body), targets);
    }
  }

 private:
  // A struct, and whether it lies in the heap.
  using Target = llvm::PointerIntPair<const RecordDecl *, 1, bool>;
  using Targets = llvm::SmallSetVector<Target, 4>;

  struct Summary {
    std::string name;
    std::string body;
    std::string slots;
    std::string location;
  };

  // The structs that `type` names, without looking into them.
  void collect(QualType type, bool isInHeap, Targets &targets) {
    type = context_.getBaseElementType(type).getAtomicUnqualifiedType();
    if (type->isPointerType() || type->isReferenceType()) {
      return collect(type->getPointeeType(), isManagedReference(type), targets);
    }
    if (const auto *function = type->getAs<FunctionProtoType>()) {
      collect(function->getReturnType(), false, targets);
      for (QualType parameter : function->param_types()) collect(parameter, false, targets);
      return;
    }
    const RecordDecl *record = type->getAsRecordDecl();
    record = record ? record->getDefinition() : nullptr;
    if (!record || record->isInvalidDecl() || record->isInAnonymousNamespace()) return;
    // The system's structs vary with feature macros.
    if (context_.getSourceManager().isInSystemHeader(record->getLocation()) &&
        !types_.holdsReferences(*record)) {
      return;
    }
    targets.insert({record, isInHeap});
  }

  void claim(StringRef owner, const Targets &targets) {
    for (Target target : targets) {
      const Summary &summary = summaryOf(*target.getPointer());
      bool isInHeap = target.getInt();
      claims_.push_back(Claim::onRecord(isInHeap ? Topic::kStruct : Topic::kSlots, summary.name,
                                        owner, isInHeap ? summary.body : summary.slots,
                                        summary.location));
      if (seen_.insert(target).second) pending_.push_back(target);
    }
  }

  // It does not spell the members' types, which C and C++ name differently.
  const Summary &summaryOf(const RecordDecl &record) {
    auto [entry, isNew] = summaries_.try_emplace(&record);
    Summary &summary = entry->second;
    if (!isNew) return summary;
    for (const ManagedTypes::Member &member : types_.membersOf(record)) {
      std::string extent = llvm::utostr(member.offset) + "+" + llvm::utostr(member.size);
      QualType element = context_.getBaseElementType(member.type);
      if (types_.holdsReferences(member.type)) {
        extent += "r";
        summary.slots += extent + " ";
      }
      const auto *field = dyn_cast<FieldDecl>(member.decl);
      if (field && field->isBitField()) extent += ":" + llvm::utostr(field->getBitWidthValue());
      summary.body +=
          member.decl->getNameAsString() + "@" + extent + (element->isFloatingType() ? "f " : " ");
    }
    summary.name = nameOf(record);
    PresumedLoc location = context_.getSourceManager().getPresumedLoc(record.getLocation());
    if (location.isValid())
      summary.location = location.getFilename() + (":" + llvm::utostr(location.getLine()));
    return summary;
  }

  // One with no name goes by that of its first field.
  std::string nameOf(const RecordDecl &record) const {
    const NamedDecl *named = record.getIdentifier() ? static_cast<const NamedDecl *>(&record)
                                                    : record.getTypedefNameForAnonDecl();
    if (!named)
      return "{" + (record.field_empty() ? "" : record.field_begin()->getNameAsString()) + "}";
    std::string name;
    llvm::raw_string_ostream out(name);
    named->getNameForDiagnostic(out, context_.getPrintingPolicy(), /*Qualified=*/true);
    return name;
  }

  ManagedTypes &types_;
  ASTContext &context_;
  ASTNameGenerator names_;
  std::unordered_map<const RecordDecl *, Summary> summaries_;
  llvm::DenseSet<Target> seen_;
  llvm::SmallVector<Target> pending_;
  std::vector<Claim> claims_;
};

}  // namespace

VarDecl *stateStructClaims(ArrayRef<const ValueDecl *> symbols, ManagedTypes &types) {
  Finder finder(types);
  for (const ValueDecl *symbol : symbols) {
    if (isShared(*symbol)) finder.visit(*symbol);
  }
  if (finder.claims().empty()) return nullptr;
  std::string text = writeClaims(finder.claims());
  ASTContext &context = types.context();
  QualType type = context.getStringLiteralArrayType(context.CharTy.withConst(), text.size());
  auto *variable = VarDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                                   &context.Idents.get("tenure_claims_"), type, nullptr, SC_Static);
  variable->setInit(clang::StringLiteral::Create(context, text, StringLiteralKind::Ordinary, false,
                                                 type, SourceLocation()));
  variable->addAttr(SectionAttr::CreateImplicit(context, kClaimsSection));
  variable->addAttr(UsedAttr::CreateImplicit(context));
  variable->addAttr(NoDebugAttr::CreateImplicit(context));
  return variable;
}

}  // namespace tenure
