// How a C or C++ file tells the runtime where its interior pointers may go.
//
// Each file has a part of one graph, whose nodes are the fields, parameters, results and globals
// that hold references. If the whole graph has a path from a source to the heap, the program has
// TENURE_TRAIT_INTERIOR.

#ifndef TENURE_COLLECTOR_FLOWS_H_
#define TENURE_COLLECTOR_FLOWS_H_

#include <compare>
#include <cstdint>

namespace tenure {

// An edge. An entry of TENURE_ROOTS_SECTION whose `count` is 0 has the address of `stride` of them.
struct Flow {
  uint32_t from;
  uint32_t to;

  auto operator<=>(const Flow &) const = default;
};

// Other nodes are hashes of names. Two that collide add paths, and lose none.
enum FlowNode : uint32_t {
  kNoNode = 0,
  kHeapNode = 1,    // The unmarked slots of heap objects.
  kSourceNode = 2,  // Whatever makes an interior pointer.
  // Plus 0, 1 or 2: an offset that sets this bit. It is a source unless the bit is one for tags.
  kLowBitNode = 3,
  kFirstHashedNode = 8,
};

inline constexpr uint32_t kLowBits = 3;

// The plugin's array of edges has this in its name.
inline constexpr char kFlowsVariable[] = "tenure_flows_";

}  // namespace tenure

#endif  // TENURE_COLLECTOR_FLOWS_H_
