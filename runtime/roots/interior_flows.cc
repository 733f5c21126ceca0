// A path is complete only once the last image that has an edge of it is registered, and until then
// no pointer can have taken it. An edge waits at its first node until a source reaches that, so
// each is followed at most once. Edges outlast their image, as the pointers that took them do.

#include "runtime/roots/interior_flows.h"

#include "collector/flows.h"
#include "runtime/base/address_map.h"
#include "runtime/base/vector.h"
#include "runtime/object/globals.h"
#include "runtime/object/object.h"

namespace tenure {
namespace {

constexpr Word kReached = ~Word{0};

struct Waiting {
  uint32_t to;
  uint32_t next;  // One more than the index of the node's next edge, or 0.
};

// For each node, kReached, or else its first edge in the form of `next`.
constinit AddressMap nodes;
constinit Vector<Waiting> waiting;
constinit Vector<uint32_t> pending;

bool isTag(Word bit) { return (tagging().tag_mask & bit) && !isImmediate(tagging(), bit); }

bool isSource(uint32_t node) {
  return node == kSourceNode ||
         (node - kLowBitNode < kLowBits && !isTag(Word{1} << (node - kLowBitNode)));
}

void reach(uint32_t first) {
  for (pending.push(first); !pending.empty();) {
    uint32_t node = pending.pop();
    if (node == kHeapNode) addTraits(TENURE_TRAIT_INTERIOR);
    Word edge = std::exchange(nodes[node], kReached);
    for (; edge != 0 && edge != kReached; edge = waiting[edge - 1].next)
      pending.push(waiting[edge - 1].to);
  }
}

void add(Flow flow) {
  if (flow.from == kNoNode || flow.to == kNoNode) return;
  Word &first = nodes[flow.from];
  if (first == kReached || isSource(flow.from)) return reach(flow.to);
  waiting.push({flow.to, static_cast<uint32_t>(first)});
  first = waiting.size();
}

}  // namespace

void joinFlows(const TenureImage &image) {
  for (const TenureGlobalRoot &root : globalRoots(image)) {
    if (!root.address || root.count != 0 || hasTrait(TENURE_TRAIT_INTERIOR)) continue;
    for (Flow flow : std::span(static_cast<const Flow *>(root.address), root.stride)) add(flow);
  }
}

}  // namespace tenure
