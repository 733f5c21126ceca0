#include "clang_attr/plugin/interior_flows.h"

#include "clang_attr/declarations.h"
#include "clang_attr/plugin/flows/walker.h"

namespace tenure {
namespace {

using namespace clang;

constexpr llvm::StringLiteral kRemarkName = "tenure-interior-pointers";

void remarkOnStores(const FlowGraph &graph, ASTContext &context) {
  llvm::DenseSet<SourceLocation> seen;
  for (const FlowGraph::Store &store : graph.findStores()) {
    if (!seen.insert(store.location).second) continue;
    report(context, store.location,
           "this may put an interior pointer in the heap, so no object of the program will move, "
           "and collections are slower; make the slot a TENURE_INTERIOR [%0]",
           DiagnosticsEngine::Remark)
        << kRemarkName;
    if (store.origin.isValid()) note(context, store.origin, "the pointer is made here");
  }
}

// Nothing refers to it, so it is kept from both the optimizer and the linker.
VarDecl *defineTable(ArrayRef<Flow> flows, ASTContext &context) {
  QualType word = context.UnsignedIntTy;
  std::vector<Expr *> words;
  for (Flow flow : flows) {
    for (uint32_t node : {flow.from, flow.to})
      words.push_back(IntegerLiteral::Create(context, llvm::APInt(32, node), word, {}));
  }
  QualType type = context.getConstantArrayType(word.withConst(), llvm::APInt(64, words.size()),
                                               nullptr, ArraySizeModifier::Normal, 0);
  auto *list = new (context) InitListExpr(context, {}, words, {});
  list->setType(type);
  auto *variable = VarDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                                   &context.Idents.get(kFlowsVariable), type, nullptr, SC_Static);
  variable->setInit(list);
  variable->addAttr(UsedAttr::CreateImplicit(context));
  variable->addAttr(RetainAttr::CreateImplicit(context));
  variable->addAttr(NoDebugAttr::CreateImplicit(context));
  return variable;
}

}  // namespace

VarDecl *stateInteriorFlows(ArrayRef<const ValueDecl *> symbols, ManagedTypes &types,
                            const CodeGenOptions &options) {
  FlowGraph graph;
  FlowWalker(types, graph).run(symbols);
  if (options.OptimizationRemarkMissed.patternMatches(kRemarkName))
    remarkOnStores(graph, types.context());
  return defineTable(graph.summarize(), types.context());
}

}  // namespace tenure
