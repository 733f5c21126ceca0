// Drives a collector through its ABI with seeded random operations, beside a model of the object
// graph. The test is native code, so its only roots are a global array and pins.

#include <algorithm>
#include <cstdlib>
#include <random>
#include <unordered_set>
#include <vector>

#include "collector/abi.h"
#include "gtest/gtest.h"
#include "runtime/support/object.h"
#include "runtime/tenure.h"

namespace tenure {
namespace {

#ifdef CHECKED
Word load(Word *slot) { return addressOf(tenure_checked_load(slot, wordsAt(*slot))); }
void store(Word *slot, Word value) {
  *slot = addressOf(tenure_checked_encode(slot, wordsAt(value)));
}
#else
Word load(Word *slot) { return *slot; }
void store(Word *slot, Word value) {
  *slot = value;
  if (value - tenure_young.start < tenure_young.size) tenure_remember(slot, wordsAt(value));
}
#endif

// Word 0 of an object is its number, and the others are slots. A node has two, an array any number.
struct Layout {
  TenureLayout layout;
  TenureRun run;
};

constexpr Layout kNode = {{.fixed_mask = 6,
                           .empty_size = 32,
                           .fixed_size = 24,
                           .fixed_runs = 1,
                           .alignment = 8,
                           .name = "node"},
                          {8, 8, 2, 0}};

constexpr Layout arrayLayout(uint32_t flags, uint32_t alignment) {
  return {{.empty_size = 24,
           .flags = TENURE_LAYOUT_TAIL | flags,
           .fixed_size = 8,
           .element_size = 8,
           .tail_runs = 1,
           .alignment = alignment,
           .name = "array"},
          {0, 8, 1, flags == TENURE_LAYOUT_INTERIOR}};
}
constexpr Layout kArray = arrayLayout(0, 8);
constexpr Layout kAlignedArray = arrayLayout(TENURE_LAYOUT_OVERALIGNED, 64);
constexpr Layout kInteriorArray = arrayLayout(TENURE_LAYOUT_INTERIOR, 8);

constexpr size_t kRootCount = 512;
Word roots[kRootCount];

// `offset` bytes into object `number`. Number 0 is null.
struct Pointer {
  size_t number = 0;
  size_t offset = 0;
};

class Model {
 public:
  void step() {
    size_t a = below(kRootCount), b = below(kRootCount);
    size_t choice = below(1000);
    if (choice < 400 || !modelRoots_[a].number || !modelRoots_[b].number) return allocate(a);
    if (choice < 700) return link(a, b);
    if (choice < 850) return follow(a, b);
    if (choice < 950) return copy(a, b);
    if (choice < 995) return aim(a);
    pin(a);
  }

  // Compares all that the roots reach with the model.
  void verify() {
    std::vector<std::pair<Word, Pointer>> pending(pins_);
    for (size_t i = 0; i < kRootCount; ++i) pending.emplace_back(roots[i], modelRoots_[i]);
    std::unordered_set<size_t> seen;
    std::unordered_set<Word> addresses;
    while (!pending.empty()) {
      auto [value, pointer] = pending.back();
      pending.pop_back();
      ASSERT_EQ(value == 0, pointer.number == 0);
      if (value == 0) continue;
      Word *words = wordsAt(value - pointer.offset);
      ASSERT_EQ(words[0], pointer.number);
      bool isNew = seen.insert(pointer.number).second;
      ASSERT_EQ(addresses.insert(addressOf(words)).second, isNew) << "an object was duplicated";
      if (!isNew) continue;
      const Node &node = nodes_[pointer.number];
      ASSERT_EQ(addressOf(words) % node.layout->layout.alignment, 0);
      for (size_t i = 0; i < node.slots.size(); ++i)
        pending.emplace_back(load(words + 1 + i), node.slots[i]);
    }
    for (size_t number = 1; number < nodes_.size(); ++number) {
      if (!seen.contains(number)) nodes_[number].slots = std::vector<Pointer>();
    }
  }

 private:
  struct Node {
    const Layout *layout;
    std::vector<Pointer> slots;
  };

  size_t below(size_t limit) { return random_() % limit; }
  Node &nodeAt(size_t root) { return nodes_[modelRoots_[root].number]; }
  Word *wordsOf(size_t root) { return wordsAt(roots[root] - modelRoots_[root].offset); }
  size_t offsetInto(size_t root) { return below(8 * (nodeAt(root).slots.size() + 1) + 1); }

  void allocate(size_t root) {
    const Layout *layouts[] = {&kNode, &kNode, &kNode, &kArray, &kAlignedArray, &kInteriorArray};
    const Layout *layout = layouts[below(std::size(layouts))];
    size_t size = below(400);
    size_t count = layout == &kNode ? 2 : 1 + below(size == 0 ? 20000 : size < 10 ? 1500 : 40);
    auto *words = static_cast<Word *>(tenure_allocate(&layout->layout, count));
    ASSERT_TRUE(std::all_of(words, words + count + 1, [](Word word) { return word == 0; }));
    words[0] = nodes_.size();
    roots[root] = addressOf(words);
    modelRoots_[root] = {nodes_.size(), 0};
    nodes_.push_back({layout, std::vector<Pointer>(count)});
  }

  void link(size_t from, size_t to) {
    Node &node = nodeAt(from);
    size_t index = below(node.slots.size());
    size_t offset = node.layout == &kInteriorArray ? offsetInto(to) : 0;
    node.slots[index] = {modelRoots_[to].number, offset};
    store(wordsOf(from) + 1 + index, addressOf(wordsOf(to)) + offset);
  }

  void follow(size_t root, size_t from) {
    size_t index = below(nodeAt(from).slots.size());
    Word value = load(wordsOf(from) + 1 + index);
    modelRoots_[root] = nodeAt(from).slots[index];
    roots[root] = value;
  }

  void copy(size_t to, size_t from) {
    if (below(4) == 0 ||
        (nodeAt(from).layout == &kInteriorArray && nodeAt(to).layout != &kInteriorArray))
      from = to;
    std::vector<Pointer> &target = nodeAt(to).slots, &source = nodeAt(from).slots;
    size_t at = below(target.size()), start = below(source.size());
    size_t count = std::min(target.size() - at, source.size() - start);
    memmove(&target[at], &source[start], count * sizeof(Pointer));
    tenure_copy(wordsOf(to) + 1 + at, wordsOf(from) + 1 + start, 8 * count);
  }

  // Points a root anywhere into its object. An odd one pins.
  void aim(size_t root) {
    size_t offset = offsetInto(root);
    roots[root] = addressOf(wordsOf(root)) + offset;
    modelRoots_[root].offset = offset;
  }

  void pin(size_t root) {
    pins_.emplace_back(addressOf(tenure_pin(wordsAt(roots[root]))), modelRoots_[root]);
    if (pins_.size() < 20) return;
    tenure_unpin(wordsAt(pins_.front().first));
    pins_.erase(pins_.begin());
  }

  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  std::vector<Node> nodes_{1};
  Pointer modelRoots_[kRootCount];
  std::vector<std::pair<Word, Pointer>> pins_;
};

TEST(Heap, AgreesWithTheModel) {
  static const TenureGlobalRoot kRoots = {roots, kWordSize, kRootCount, 0};
  static const TenureImage kImage = {.collector = "test",
                                     .tagging = {.immediate_mask = 1, .immediate_value = 1},
                                     .roots_begin = &kRoots,
                                     .roots_end = &kRoots + 1};
  tenure_register_image(&kImage);
  TenureEntry entry;  // The thread joins, so that collections take its buffer back.
  tenure_enter(&entry, 0);
  tenure_leave();
  Model model;
  for (int round = 0; round < 200; ++round) {
    for (int i = 0; i < 2000; ++i) model.step();
    if (round % 50 == 49) tenure_collect();
    ASSERT_NO_FATAL_FAILURE(model.verify()) << "in round " << round;
  }
}

}  // namespace
}  // namespace tenure
