// `T *p` becomes `TENURE_REF(T) p`. Where the text of T cannot go in a macro, it becomes
// `T TENURE_STATIC *p`. A list such as `T a, *b` is split in two. Where it cannot be, as in a
// `for`, the qualifier must reach only its own declarator, which then becomes `(TENURE_STATIC *b)`.

#include "tools/migrate/declarators.h"

#include "clang/Basic/CharInfo.h"

namespace tenure::migrate {
namespace {

using namespace clang;
using Declarator = Declarators::Declarator;
using Star = Declarators::Star;

bool isWordAt(const SourceFile &file, unsigned offset) {
  return offset < file.text.size() && isAsciiIdentifierContinue(file.text[offset]);
}

bool isSpecifier(TypeLoc type) {
  return !type.getAs<PointerTypeLoc>() && !type.getAs<ArrayTypeLoc>() &&
         !type.getAs<FunctionTypeLoc>() && !type.getAs<ParenTypeLoc>();
}

void qualify(const Star &star) {
  SourceFile &file = *star.token.file;
  bool needsSpace = !StringRef(" \t\n(").contains(file.text[star.token.begin - 1]);
  file.replace(star.token, {needsSpace ? " TENURE_STATIC *" : "TENURE_STATIC *"});
}

void rewrite(const Star &star) {
  if (!star.target) return qualify(star);
  SourceFile &file = *star.token.file;
  // `char *(*f)()` and `char **p` keep a space too, but not `char** p`.
  bool wasSpaced = star.target.end != star.token.begin || star.target.text().ends_with("*");
  bool needsSpace = isWordAt(file, star.token.end) ||
                    (wasSpaced && StringRef("*(").contains(file.text[star.token.end]));
  Span whole = {&file, star.target.begin, star.token.end};
  if (star.target.text() == "void")
    return file.replace(whole, {needsSpace ? "TenureRef " : "TenureRef"});
  file.replace(whole, {"TENURE_REF(", star.target, needsSpace ? ") " : ")"});
}

class ListRewriter {
 public:
  ListRewriter(const Declarators::List &list, const Graph &graph) : list_(list), graph_(graph) {}

  void run() {
    const std::vector<Declarator> &all = list_.declarators;
    bool isUniform = llvm::all_of(
        all, [&](const Declarator &each) { return depthsOf(each) == depthsOf(all.front()); });
    if (all.size() > 1 && !(list_.type && (isUniform || list_.maySplit))) {
      for (const Declarator &each : all) qualifyAlone(each);
      return;
    }
    for (const Star &star : all.front().stars) {
      if (isReference(star)) rewrite(star);
    }
    for (auto [before, each] : llvm::zip(all, llvm::drop_begin(all))) {
      std::vector<size_t> depths = depthsOf(each);
      for (size_t depth = 0; !depths.empty() && depth <= depths.back(); ++depth)
        each.stars[depth].token.file->replace(each.stars[depth].token, {""});
      if (depths != depthsOf(before)) split(each, depths);
    }
  }

 private:
  bool isReference(const Star &star) const { return star.token && graph_.isReference(star.shape); }

  // Which of its stars become references.
  std::vector<size_t> depthsOf(const Declarator &declarator) const {
    std::vector<size_t> depths;
    for (auto [depth, star] : llvm::enumerate(declarator.stars)) {
      if (isReference(star)) depths.push_back(depth);
    }
    return depths;
  }

  void qualifyAlone(const Declarator &declarator) const {
    for (size_t depth : depthsOf(declarator)) {
      depth == 0 && declarator.whole
          ? declarator.whole.file->wrap(declarator.whole, "(TENURE_STATIC ", ")")
          : qualify(declarator.stars[depth]);
    }
  }

  void split(const Declarator &declarator, const std::vector<size_t> &depths) const {
    std::string type = list_.type.text().str();
    for (size_t depth = 0; !depths.empty() && depth <= depths.back(); ++depth)
      llvm::is_contained(depths, depth) ? type.insert(0, "TENURE_REF(").append(")")
                                        : type.append(" *");
    StringRef space = declarator.comma.text().drop_front();
    declarator.comma.file->replace(
        declarator.comma,
        {(";" + (space.empty() ? " " : space) + list_.storage.text() + type + " ").str()});
  }

  const Declarators::List &list_;
  const Graph &graph_;
};

}  // namespace

// clang does not record where qualifiers are written.
Span Declarators::targetBefore(TypeLoc target, const Written &token) {
  TypeLoc specifiers = target;
  while (auto pointer = specifiers.getUnqualifiedLoc().getAs<PointerTypeLoc>())
    specifiers = pointer.getPointeeLoc();
  if (!token || specifiers.getUnqualifiedLoc().getAs<ParenTypeLoc>()) return {};
  Written before = token;
  before.begin = 0;
  SourceRange range = specifiers.getSourceRange();
  Span span = sources_.find(range, before);
  if (!span) return {};
  StringRef text = token.file->text;
  for (StringRef left = text.take_front(span.begin).rtrim(" \t");
       (left.consume_back("const") || left.consume_back("volatile")) &&
       (left.empty() || !isAsciiIdentifierContinue(left.back()));
       left = left.rtrim(" \t")) {
    span.begin = left.size();
  }
  span.end = text.take_front(token.begin).rtrim(" \t").size();
  StringRef written = span.text(), between = text.slice(span.begin, token.begin);
  QualType type = specifiers.getType();
  bool hasQualifiers = (!type.isLocalConstQualified() || written.contains("const")) &&
                       (!type.isLocalVolatileQualified() || written.contains("volatile"));
  bool isPlain = between.find_first_of("{,#/\n") == StringRef::npos;
  for (StringRef word : {" static", " extern", " inline", " typedef", " register"})
    isPlain &= !written.contains(word.str() + " ") && !written.ends_with(word);
  return hasQualifiers && isPlain ? span : Span();
}

Star Declarators::starOf(PointerTypeLoc pointer) {
  Written token = sources_.tokenAt(pointer.getStarLoc());
  return {shapes_.of(pointer), token, targetBefore(pointer.getPointeeLoc(), token)};
}

void Declarators::add(const Decl &decl, TypeLoc type) {
  SmallVector<PointerTypeLoc> pointers;
  for (TypeLoc part = type; part; part = part.getNextTypeLoc()) {
    if (auto pointer = part.getAs<PointerTypeLoc>()) {
      pointers.push_back(pointer);
    } else if (part.getAs<ArrayTypeLoc>() || part.getAs<FunctionTypeLoc>() ||
               part.getAs<ParenTypeLoc>()) {
      pointers.clear();
    }
  }
  List &list = lists_[decl.getBeginLoc()];
  Declarator &declarator = list.declarators.emplace_back();
  for (PointerTypeLoc pointer : llvm::reverse(pointers)) {
    seen_.insert(pointer.getStarLoc());
    declarator.stars.push_back(starOf(pointer));
  }
  Written start =
      sources_.tokenAt(pointers.empty() ? decl.getLocation() : pointers.back().getStarLoc());
  if (list.declarators.size() == 1) {
    TypeLoc specifiers = type;
    while (!isSpecifier(specifiers.getUnqualifiedLoc()))
      specifiers = specifiers.getUnqualifiedLoc().getNextTypeLoc();
    list.type = targetBefore(specifiers, start);
    Span first = sources_.tokenAt(decl.getBeginLoc());
    list.storage = {first.file, first.begin, std::max(first.begin, list.type.begin)};
    list.maySplit = first && first.file == list.type.file && !start.isInMacro &&
                    !list.type.text().contains('(') && !unsplit_.contains(&decl);
  } else {
    StringRef before = start ? StringRef(start.file->text).take_front(start.begin).rtrim() : "";
    if (before.ends_with(","))
      declarator.comma = {start.file, static_cast<unsigned>(before.size() - 1), start.begin};
    if (!declarator.comma) list.maySplit = false;
  }
  // A qualifier between stars would be left behind.
  if (list.declarators.size() > 1 && llvm::any_of(pointers, [](PointerTypeLoc each) {
        QualType target = each.getPointeeLoc().getType();
        return target->isPointerType() && target.hasLocalQualifiers();
      })) {
    list.type = {};
  }
  if (pointers.empty()) return;
  // The type ends after the name if it has brackets or parameters.
  SourceLocation star = pointers.back().getStarLoc();
  Written toName = sources_.find({star, decl.getLocation()});
  Written toEnd = sources_.find({star, type.getEndLoc()});
  declarator.whole = toEnd.contains(toName) ? toEnd : toName;
}

void Declarators::add(PointerTypeLoc pointer) {
  if (!seen_.insert(pointer.getStarLoc()).second) return;
  program_.afterSolving.emplace_back([star = starOf(pointer), &graph = program_.graph] {
    if (star.token && graph.isReference(star.shape)) rewrite(star);
  });
}

// `T name[N]` becomes `TENURE_REF(T) name`, since a parameter cannot be in an address space.
void Declarators::addArrayParameter(const ParmVarDecl &parameter) {
  auto array =
      parameter.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>();
  Written brackets = array ? sources_.find(array.getBracketsRange()) : Written();
  if (!brackets) return;
  Written name = sources_.tokenAt(parameter.getIdentifier() ? parameter.getLocation()
                                                            : array.getLBracketLoc());
  Span target = array.getElementLoc().getType()->isArrayType()
                    ? Span()
                    : targetBefore(array.getElementLoc(), name);
  if (!parameter.getIdentifier()) name.end = name.begin;
  if (name.file != brackets.file || name.end > brackets.begin) return;
  program_.afterSolving.emplace_back([=, shape = shapes_.of(parameter), &graph = program_.graph] {
    if (!graph.isReference(shape)) return;
    if (!target) {
      return brackets.file->replace({name.file, name.begin, brackets.end},
                                    {"(TENURE_STATIC *" + name.text().str() + ")"});
    }
    brackets.file->replace(
        {name.file, target.begin, brackets.end},
        {"TENURE_REF(", target, name.text().empty() ? ")" : ") " + name.text().str()});
  });
}

void Declarators::addLoop(const ForStmt &loop) {
  if (const auto *start = dyn_cast_or_null<DeclStmt>(loop.getInit()))
    unsplit_.insert_range(start->decls());
}

void Declarators::addTypedef(const TypedefNameDecl &decl) {
  QualType type = decl.getASTContext().getTypeDeclType(static_cast<const TypeDecl *>(&decl));
  Fact carries = shapes_.carriesAddresses(type);
  if (!carries || shapes_.carriesAddresses(decl.getUnderlyingType())) return;
  Span written = sources_.find(decl.getTypeSourceInfo()->getTypeLoc().getSourceRange());
  program_.afterSolving.emplace_back([=, &graph = program_.graph] {
    if (written && graph.isTrue(carries)) written.file->replace(written, {"TENURE_AMBIGUOUS"});
  });
}

void Declarators::finish() {
  for (List &list : llvm::make_second_range(lists_)) {
    if (llvm::all_of(list.declarators, [](const Declarator &each) { return each.stars.empty(); }))
      continue;
    program_.afterSolving.emplace_back(
        [list = std::move(list), &graph = program_.graph] { ListRewriter(list, graph).run(); });
  }
}

}  // namespace tenure::migrate
