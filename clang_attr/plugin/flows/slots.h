// The nodes of the flow graph that stand for memory and for the signatures of functions.
//
// A variable has its own node. A field has one for all structs of its type, so copying a struct
// needs no edge. A slot whose address is taken shares a node with `*p`, for every p of that type.

#ifndef TENURE_CLANG_ATTR_PLUGIN_FLOWS_SLOTS_H_
#define TENURE_CLANG_ATTR_PLUGIN_FLOWS_SLOTS_H_

#include "clang/AST/Mangle.h"
#include "clang_attr/plugin/flows/graph.h"
#include "clang_attr/plugin/managed_types.h"

namespace tenure {

// What a reference, or a number, may be. Each is so if a source reaches the node.
struct Facts {
  FlowGraph::Node interior = kNoNode;
  FlowGraph::Node tagged = kNoNode;  // One more small offset may carry into its address.
  // Only numbers have these two, and only within a function.
  FlowGraph::Node address = kNoNode;
  FlowGraph::Node sum = kNoNode;

  // It points outside the heap, or is a struct that comes from the heap: storing it changes
  // nothing.
  bool isHarmless = false;
};

// An integer that is wide enough for an address.
bool isNumber(clang::QualType type, const clang::ASTContext &context);

// The member `at` of a TENURE_INTERIOR.
bool isMarkedSlot(const clang::FieldDecl &field);

class FlowSlots {
 public:
  using Node = FlowGraph::Node;

  // The index of a function's result, among those of its parameters.
  static constexpr int kResult = -1;

  FlowSlots(FlowGraph &graph, ManagedTypes &types)
      : graph_(graph), types_(types), context_(types.context()), names_(context_) {}

  void flow(const Facts &from, const Facts &to);
  Facts join(const Facts &first, const Facts &second);

  // Whether the type is a reference, or an array of them. Others have no facts of their own.
  bool isSlot(clang::QualType type) const;

  Facts temporary(clang::QualType type);
  Facts variable(const clang::VarDecl &variable);
  Facts field(const clang::FieldDecl &field);
  Facts pointee(clang::QualType type);

  Facts parameter(const clang::FunctionDecl &function, int index);
  // That of all functions with `count` parameters that may be called through a pointer.
  Facts indirect(clang::QualType type, int index, unsigned count);

  // These give a function the calls through pointers, and those of another function.
  void expose(const clang::FunctionDecl &function);
  void redirect(const clang::FunctionDecl &from, const clang::FunctionDecl &to);

  // All that the unmarked slots of a type hold, and a way into each. For `void` and `char` they are
  // the slots of every type that a pointer to one is made from.
  struct Contents {
    Node read = kNoNode;
    Node write = kNoNode;
    bool hasMarkedSlot = false;
  };
  Contents contentsOf(clang::QualType type);

  // Memory of one type is copied into another, or is accessed as another.
  void copy(clang::QualType from, clang::QualType to);
  void reinterpret(clang::QualType from, clang::QualType to);

  // The addresses that leave a function as numbers, and those that become raw pointers.
  Node numbers() { return graph_.shared("numbers"); }
  Node rawPointers() { return graph_.shared("raw pointers"); }

  // Whether any raw pointer may lead into the heap.
  Node loans() { return graph_.shared("loans"); }

  // What is passed through `...`, to any function.
  Facts variableArguments() { return named("..."); }

  // Whether managed code is given an object that way, which it may read as a raw pointer.
  Node variableLoans() { return graph_.shared("... loans"); }

  // Whether a struct of this type may lie inside a larger object.
  Node embedded(clang::QualType type);

 private:
  Facts named(const llvm::Twine &name);
  std::string nameOf(clang::QualType type);
  const std::string &nameOf(const clang::RecordDecl &record);
  clang::QualType coreOf(clang::QualType type) const;
  bool startsWith(clang::QualType outer, clang::QualType inner);
  Contents contentsOf(const clang::RecordDecl &record);
  void forward(const clang::FunctionDecl &from, llvm::function_ref<Facts(int)> outer,
               llvm::function_ref<Facts(int)> inner);
  void reinterpretFunction(const clang::FunctionProtoType &from,
                           const clang::FunctionProtoType &to);

  FlowGraph &graph_;
  ManagedTypes &types_;
  clang::ASTContext &context_;
  clang::ASTNameGenerator names_;
  llvm::DenseMap<std::pair<const clang::Decl *, int>, Facts> declared_;
  llvm::DenseMap<const clang::RecordDecl *, Contents> contents_;
  llvm::DenseMap<const clang::RecordDecl *, std::string> recordNames_;
  llvm::DenseSet<const clang::Decl *> exposed_;
};

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_FLOWS_SLOTS_H_
