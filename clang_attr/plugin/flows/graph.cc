#include "clang_attr/plugin/flows/graph.h"

#include <algorithm>
#include <numeric>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/xxhash.h"

namespace tenure {
namespace {

uint32_t hashOf(const llvm::Twine &name) {
  return std::max<uint32_t>(llvm::xxh3_64bits(name.str()), kFirstHashedNode);
}

}  // namespace

FlowGraph::FlowGraph() : hashes_(kFirstHashedNode) { std::iota(hashes_.begin(), hashes_.end(), 0); }

FlowGraph::Node FlowGraph::local() {
  hashes_.push_back(0);
  return hashes_.size() - 1;
}

FlowGraph::Node FlowGraph::shared(const llvm::Twine &name) {
  auto [entry, isNew] = names_.try_emplace(name.str(), hashes_.size());
  if (isNew) hashes_.push_back(hashOf(name));
  return entry->second;
}

void FlowGraph::add(Node from, Node to, clang::SourceLocation location) {
  if (from != kNoNode && to != kNoNode && from != to) edges_.push_back({from, to, location});
}

FlowGraph::Node FlowGraph::join(Node first, Node second) {
  if (first == kNoNode || first == second) return second;
  if (second == kNoNode) return first;
  Node both = local();
  add(first, both);
  add(second, both);
  return both;
}

std::vector<const FlowGraph::Edge *> FlowGraph::search(llvm::ArrayRef<Node> starts,
                                                       bool isBackward) const {
  std::vector<llvm::SmallVector<const Edge *, 1>> leaving(hashes_.size());
  for (const Edge &edge : edges_) leaving[isBackward ? edge.to : edge.from].push_back(&edge);
  std::vector<const Edge *> firstEdges(hashes_.size());
  std::vector<Node> reached(starts.begin(), starts.end());
  for (size_t index = 0; index < reached.size(); ++index) {
    const Edge *first = firstEdges[reached[index]];
    for (const Edge *edge : leaving[reached[index]]) {
      Node next = isBackward ? edge->from : edge->to;
      if (firstEdges[next]) continue;
      firstEdges[next] = first ? first : edge;
      reached.push_back(next);
    }
  }
  return firstEdges;
}

std::vector<FlowGraph::Store> FlowGraph::findStores() const {
  std::vector<const Edge *> origins = search({kSourceNode, kLowBitNode}, false);
  std::vector<Store> stores;
  for (const Edge &edge : edges_) {
    const Edge *origin = edge.from == kSourceNode ? &edge : origins[edge.from];
    if (edge.to == kHeapNode && origin) stores.push_back({edge.location, origin->location});
  }
  return stores;
}

std::vector<Flow> FlowGraph::summarize() const {
  std::vector<const Edge *> isCertain = search(kSourceNode, false);
  if (isCertain[kHeapNode]) return {{kSourceNode, kHeapNode}};

  std::vector<Node> common;
  uint32_t file = 0;  // It keeps this file's local nodes apart from those of others.
  for (auto [node, hash] : llvm::enumerate(hashes_)) {
    if (hash != 0) common.push_back(node);
    file = file * 31 + hash;
  }
  std::vector<const Edge *> isFed = search(common, false), isDrained = search(common, true);
  auto nameOf = [&](Node node) {
    return hashes_[node] ? hashes_[node] : hashOf(llvm::Twine(file) + "." + llvm::Twine(node));
  };
  std::vector<Flow> flows;
  for (Node node : common) {
    if (isCertain[node]) flows.push_back({kSourceNode, hashes_[node]});
  }
  for (const Edge &edge : edges_) {
    if (!isCertain[edge.to] && (hashes_[edge.from] || isFed[edge.from]) &&
        (hashes_[edge.to] || isDrained[edge.to])) {
      flows.push_back({nameOf(edge.from), nameOf(edge.to)});
    }
  }
  if (flows.empty()) return {{kNoNode, kNoNode}};
  std::sort(flows.begin(), flows.end());
  flows.erase(llvm::unique(flows), flows.end());
  return flows;
}

}  // namespace tenure
