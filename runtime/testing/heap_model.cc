#include "runtime/testing/heap_model.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "runtime/tenure.h"

// Only one of the two moving collectors is linked.
#pragma weak tenure_checked_load
#pragma weak tenure_checked_encode
#pragma weak tenure_remember
#pragma weak tenure_remember_word
#pragma weak tenure_young

namespace tenure {

[[gnu::weak]] void stepMarking(size_t steps);
[[gnu::weak]] bool hasMarks();

namespace {

struct Layout {
  TenureLayout layout;
  TenureRun run;
  TenureGuard guard = {};
};

constexpr Layout fixedLayout(uint32_t slots) {
  return {{.fixed_mask = slots < 63 ? (uint64_t{2} << slots) - 2 : ~uint64_t{1},
           .empty_size = 16 + 8 * slots,
           .flags = slots < 64 ? 0U : TENURE_LAYOUT_WIDE,
           .fixed_size = 8 + 8 * slots,
           .fixed_runs = 1,
           .alignment = 8,
           .name = "node"},
          {8, 8, slots, 0}};
}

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

constexpr Layout kNode = fixedLayout(2);
constexpr Layout kWideNode = fixedLayout(70);
constexpr Layout kArray = arrayLayout(0, 8);
constexpr Layout kAlignedArray = arrayLayout(TENURE_LAYOUT_OVERALIGNED, 64);
constexpr Layout kInteriorArray = arrayLayout(TENURE_LAYOUT_INTERIOR, 8);

constexpr Word kBoxMask = Word{0xfffc} << 48, kBoxPattern = Word{0xfff8} << 48;

constexpr Layout wordLayout(Layout layout, uint32_t kind, TenureGuard guard = {}) {
  layout.layout.flags |= TENURE_LAYOUT_WORDS;
  layout.run.interior = kind;
  layout.guard = guard;
  return layout;
}

// Its first slot is a tag, and the second is a reference if that is 1.
constexpr Layout variantLayout() {
  Layout layout = wordLayout(kNode, TENURE_RUN_GUARDED, {0xff, 1, -8, TENURE_GUARD_IMMEDIATES});
  layout.run.offset += 8;
  layout.run.count = 1;
  return layout;
}

constexpr Layout kAmbiguousArray = wordLayout(kArray, TENURE_RUN_AMBIGUOUS);
constexpr Layout kBoxArray = wordLayout(kArray, TENURE_RUN_GUARDED, {kBoxMask, kBoxPattern, 0, 0});
constexpr Layout kVariant = variantLayout();

bool hasWords(const TenureLayout &layout) { return layout.flags & TENURE_LAYOUT_WORDS; }

bool takesSlowPath(Word *slot, Word address) {
  return !HeapModel::isChecked() && address - tenure_young[1].start < tenure_young[1].size &&
         addressOf(slot) - tenure_young[0].start >= tenure_young[0].size;
}

constexpr Word kHighTag = Word{0xff} << 56;

size_t sizeOf(const TenureLayout &layout, size_t slots) {
  return 16 + layout.alignment + 8 * slots;
}

}  // namespace

bool HeapModel::isChecked() { return &tenure_checked_load != nullptr; }

void HeapModel::stepMarking(size_t steps) {
  if (!isChecked()) tenure::stepMarking(steps);
}

bool HeapModel::hasMarks() { return !isChecked() && tenure::hasMarks(); }

Word HeapModel::load(Word *slot) {
  return isChecked() ? addressOf(tenure_checked_load(slot, wordsAt(*slot))) : *slot;
}

void HeapModel::store(Word *slot, Word value) {
  *slot = isChecked() ? addressOf(tenure_checked_encode(slot, wordsAt(value))) : value;
  if (takesSlowPath(slot, value & ~kHighTag)) tenure_remember(slot, wordsAt(value));
}

void HeapModel::storeWord(Word *slot, Word word) {
  *slot = word;
  if (takesSlowPath(slot, word & kWordAddressBits)) tenure_remember_word(slot, word);
}

HeapModel::HeapModel(Options options)
    : options_(std::move(options)),
      roots_(options_.rootCount),
      modelRoots_(options_.rootCount),
      rootRuns_{{roots_.data(), kWordSize, static_cast<uint32_t>(roots_.size()), 0},
                {nullptr, options_.traits, 0, 0}},
      image_{.collector = "model",
             .tagging = {.tag_mask = kHighTag, .immediate_mask = 1, .immediate_value = 1},
             .roots_begin = rootRuns_,
             .roots_end = std::end(rootRuns_)} {
  tenure_register_image(&image_);
  TenureEntry entry;  // The thread joins, so that collections take its buffer back.
  tenure_enter(&entry, 0);
  tenure_leave();
}

void HeapModel::log(const char *format, size_t a, size_t b, size_t c) const {
  if (!options_.log) return;
  char line[128];
  snprintf(line, sizeof line, format, a, b, c);
  options_.log(line);
}

void HeapModel::step() {
  if (options_.stepsMarking && below(16) == 15) {
    size_t steps = size_t{1} << below(10);
    log("mark for %zu steps", steps);
    stepMarking(steps);
  }
  size_t a = below(roots_.size()), b = below(roots_.size());
  size_t choice = below(256);
  if (choice < 100 || !modelRoots_[a].number || !modelRoots_[b].number) return allocate(a);
  if (choice < 176) return link(a, b);
  if (choice < 214) return follow(a, b);
  if (choice < 238) return copy(a, b);
  if (choice < 241) return clear(a);
  if (choice < 251) return aim(a);
  if (choice < 252) return options_.traits ? expose(a) : aim(a);
  choice < 254 ? replaceBlock(a) : pin(a);
}

std::string HeapModel::verify() {
  std::vector<std::pair<Word, Pointer>> pending(pins_);
  for (size_t i = 0; i < roots_.size(); ++i) pending.emplace_back(roots_[i], modelRoots_[i]);
  if (block_) pending.emplace_back(block_[1], modelBlock_);
  std::unordered_set<size_t> seen;
  std::unordered_set<Word> addresses;
  mayBeLive_ = 0;
  while (!pending.empty() && fault_.empty()) {
    auto [value, pointer] = pending.back();
    pending.pop_back();
    if (pointer.number == 0 || value == 0) {
      if (pointer.number != 0 || value != pointer.offset) fault_ = "a slot has changed";
      continue;
    }
    auto blame = [&](const char *what) {
      fault_ = "object " + std::to_string(pointer.number) + what;
    };
    Word *words = wordsAt(value - pointer.offset);
    const Node &node = nodes_[pointer.number];
    bool isNew = seen.insert(pointer.number).second;
    if (addressOf(words) % node.layout->alignment != 0 || words[0] != pointer.number) {
      blame(" is not where a reference to it points");
    } else if (node.fixedAt != 0 && node.fixedAt != addressOf(words)) {
      blame(" has moved since its address was exposed");
    } else if (addresses.insert(addressOf(words)).second != isNew) {
      blame(" was duplicated");
    } else if (isNew) {
      mayBeLive_ += sizeOf(*node.layout, node.slots.size());
      for (size_t i = 0; i < node.slots.size(); ++i) {
        pending.emplace_back(load(words + 1 + i), node.slots[i]);
      }
    }
  }
  for (size_t number = 1; number < nodes_.size() && fault_.empty(); ++number) {
    if (!seen.contains(number)) nodes_[number].slots = std::vector<Pointer>();
  }
  return fault_;
}

Word *HeapModel::allocateArray(size_t root, size_t count) {
  return create(root, kArray.layout, count);
}

Word *HeapModel::create(size_t root, const TenureLayout &layout, size_t count) {
  auto *words = static_cast<Word *>(tenure_allocate(&layout, count));
  if (std::any_of(words, words + count + 1, [](Word word) { return word != 0; })) {
    fault_ = "a new object is not zeroed";
  }
  log("root[%zu] = new object %zu, with %zu slots", root, nodes_.size(), count);
  words[0] = nodes_.size();
  roots_[root] = addressOf(words);
  modelRoots_[root] = {nodes_.size(), 0};
  nodes_.push_back({&layout, std::vector<Pointer>(count)});
  mayBeLive_ += sizeOf(layout, count);
  return words;
}

void HeapModel::allocate(size_t root) {
  const Layout *layouts[] = {&kNode, &kNode, &kNode, &kArray, &kAlignedArray, &kInteriorArray};
  size_t size = below(256);
  const Layout *chosen = size == 254 ? &kWideNode : layouts[below(std::size(layouts))];
  if ((options_.traits & TENURE_TRAIT_WORDS) && below(2) == 0) {
    const Layout *withWords[] = {&kBoxArray, &kVariant, &kAmbiguousArray};
    chosen = withWords[below(options_.traits & TENURE_TRAIT_AMBIGUOUS ? 3 : 2)];
  }
  const Layout &layout = *chosen;
  size_t count = layout.layout.tail_runs == 0 ? layout.layout.fixed_size / kWordSize - 1
                                              : 1 + below(size == 255  ? 40000
                                                          : size > 248 ? 1500
                                                                       : 40);
  if (mayBeLive_ + sizeOf(layout.layout, count) > options_.liveLimit) {
    verify();
    if (mayBeLive_ + sizeOf(layout.layout, count) > options_.liveLimit / 4 * 3) dropAll();
  }
  create(root, layout.layout, count);
}

void HeapModel::link(size_t from, size_t to) {
  Node &node = nodeAt(from);
  if (hasWords(*node.layout)) return linkWord(from, to);
  size_t index = below(node.slots.size());
  Pointer pointer = {modelRoots_[to].number, 0};
  if (node.layout == &kInteriorArray.layout ||
      ((options_.traits & TENURE_TRAIT_INTERIOR) && below(2) == 0)) {
    pointer.offset = offsetInto(to);
  } else if (size_t form = below(8); form == 7) {
    pointer.offset = Word{below(256)} << 56;
  } else if (form == 6) {
    pointer = {0, addressOf(wordsOf(to)) | 1};  // An immediate that looks like an address.
    if (tenure_checked_encode) expose(to);      // Otherwise it is reported as an interior pointer.
  }
  log("root[%zu].slot[%zu] = root[%zu], offset, tagged or made an immediate", from, index, to);
  node.slots[index] = pointer;
  store(wordsOf(from) + 1 + index, (pointer.number ? addressOf(wordsOf(to)) : 0) + pointer.offset);
}

// A word that is no reference looks like one, and must not change.
void HeapModel::linkWord(size_t from, size_t to) {
  Node &node = nodeAt(from);
  size_t index = below(node.slots.size());
  bool isNumber = below(4) == 0;
  Word address = addressOf(wordsOf(to)), offset = 0;
  if (node.layout == &kVariant.layout) {
    bool isTorn = (options_.traits & TENURE_TRAIT_TORN_VARIANTS) && below(2) == 0;
    node.slots[0] = {0, Word{below(4)} << 8 | (isNumber == isTorn)};
    wordsOf(from)[1] = node.slots[0].offset;
    index = 1;
  } else if (node.layout == &kBoxArray.layout) {
    offset = (isNumber ? Word{below(2)} * kBoxMask : kBoxPattern) + offsetInto(to);
  } else {
    offset = (Word{below(1 << 16)} << 48) + offsetInto(to);
  }
  log(isNumber ? "root[%zu].word[%zu] = a number like root[%zu]"
               : "root[%zu].word[%zu] = root[%zu]",
      from, index, to);
  node.slots[index] =
      isNumber ? Pointer{0, address + offset} : Pointer{modelRoots_[to].number, offset};
  storeWord(wordsOf(from) + 1 + index, address + offset);
}

void HeapModel::follow(size_t root, size_t from) {
  size_t index = below(nodeAt(from).slots.size());
  log("root[%zu] = root[%zu].slot[%zu]", root, from, index);
  Word value = load(wordsOf(from) + 1 + index);
  modelRoots_[root] = nodeAt(from).slots[index];
  roots_[root] = value;
}

// An interior slot holds no immediate, and any other no interior pointer.
void HeapModel::copy(size_t to, size_t from) {
  auto isSpecial = [&](size_t root) {
    return nodeAt(root).layout == &kInteriorArray.layout || hasWords(*nodeAt(root).layout);
  };
  if (below(4) == 0 ||
      ((isSpecial(from) || isSpecial(to)) && nodeAt(from).layout != nodeAt(to).layout)) {
    from = to;
  }
  std::vector<Pointer> &target = nodeAt(to).slots, &source = nodeAt(from).slots;
  size_t at = below(target.size()), start = below(source.size());
  if (nodeAt(to).layout == &kVariant.layout) at = start = 0;
  size_t count = std::min(target.size() - at, source.size() - start);
  log("copy %zu slots from root[%zu] to root[%zu]", count, from, to);
  memmove(&target[at], &source[start], count * sizeof(Pointer));
  tenure_copy(wordsOf(to) + 1 + at, wordsOf(from) + 1 + start, 8 * count);
}

void HeapModel::clear(size_t root) {
  std::vector<Pointer> &slots = nodeAt(root).slots;
  size_t at = below(slots.size()), count = below(slots.size() - at + 1);
  if (nodeAt(root).layout == &kVariant.layout) count = slots.size() - at;
  log("clear %zu slots of root[%zu], from %zu", count, root, at);
  std::fill_n(&slots[at], count, Pointer());
  tenure_clear(wordsOf(root) + 1 + at, 8 * count);
}

// Points a root anywhere into its object. An odd one pins.
void HeapModel::aim(size_t root) {
  size_t offset = offsetInto(root);
  log("root[%zu] points %zu bytes into its object", root, offset);
  roots_[root] = addressOf(wordsOf(root)) + offset;
  modelRoots_[root].offset = offset;
}

void HeapModel::pin(size_t root) {
  log("pin root[%zu]", root);
  pins_.emplace_back(addressOf(tenure_pin(wordsOf(root))), Pointer{modelRoots_[root].number});
  if (pins_.size() <= below(20)) return;
  tenure_unpin(wordsAt(pins_.front().first));
  pins_.erase(pins_.begin());
}

void HeapModel::expose(size_t root) {
  log("expose root[%zu]", root);
  Word address = addressOf(wordsOf(root));
  tenure_expose(address + offsetInto(root));
  bool isNew = std::exchange(nodeAt(root).fixedAt, address) == 0;
  if (!(options_.traits & TENURE_TRAIT_RECOVERS)) return;
  tenure_recover(address, "the model");
  if (isNew && !exposed_.insert(address).second) fault_ = "an exposed address was used again";
}

void HeapModel::replaceBlock(size_t root) {
  log("a new block holds root[%zu]", root);
  const Layout &layout = below(2) ? kAlignedArray : kNode;
  Word *old = std::exchange(block_, static_cast<Word *>(tenure_alloc_block(&layout.layout, 2)));
  tenure_free_block(old);
  block_[1] = addressOf(wordsOf(root));
  modelBlock_ = {modelRoots_[root].number};
}

void HeapModel::dropAll() {
  log("drop all %zu roots, the block and the pins", roots_.size());
  std::ranges::fill(roots_, 0);
  std::ranges::fill(modelRoots_, Pointer());
  for (const auto &pin : std::exchange(pins_, {})) tenure_unpin(wordsAt(pin.first));
  tenure_free_block(std::exchange(block_, nullptr));
  mayBeLive_ = 0;
}

}  // namespace tenure
