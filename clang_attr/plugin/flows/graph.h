// One file's part of the graph that collector/flows.h describes.

#ifndef TENURE_CLANG_ATTR_PLUGIN_FLOWS_GRAPH_H_
#define TENURE_CLANG_ATTR_PLUGIN_FLOWS_GRAPH_H_

#include <vector>

#include "clang/Basic/SourceLocation.h"
#include "collector/flows.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

namespace tenure {

class FlowGraph {
 public:
  // A FlowNode, or an index that stands for a hash.
  using Node = uint32_t;

  FlowGraph();

  // A node that only this file has, and one that all files know by its name.
  Node local();
  Node shared(const llvm::Twine &name);

  // These ignore kNoNode. An edge from a source or to the heap has a location.
  void add(Node from, Node to, clang::SourceLocation location = {});
  Node join(Node first, Node second);

  struct Store {
    clang::SourceLocation location;
    clang::SourceLocation origin;
  };

  // Where this file alone may put an interior pointer in the heap, with the default tags.
  std::vector<Store> findStores() const;

  // The edges that may be part of a path to the heap. There is always at least one.
  std::vector<Flow> summarize() const;

 private:
  struct Edge {
    Node from;
    Node to;
    clang::SourceLocation location;
  };

  // For each node, the edge at which a path from `starts` to it begins, or null. A start has none.
  std::vector<const Edge *> search(llvm::ArrayRef<Node> starts, bool isBackward) const;

  std::vector<uint32_t> hashes_;  // Zero for a local node.
  llvm::StringMap<Node> names_;
  std::vector<Edge> edges_;
};

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_FLOWS_GRAPH_H_
