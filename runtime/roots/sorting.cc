// qsort for an array that holds references. The C library's may keep elements in a buffer of its
// own while the comparator collects, so this sorts their indices, and moves them only afterwards.
//
// A wrapper or a function pointer hides the array's type from the compiler. So the runtime stands
// in for qsort and qsort_r, and passes on only the arrays outside the heap in which no word points
// into it.

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "collector/abi.h"
#include "runtime/base/fatal.h"
#include "runtime/base/words.h"
#include "runtime/object/object.h"
#include "runtime/platform/interposition.h"
#include "runtime/roots/images.h"
#include "runtime/threads/world.h"

// The runtime for a collector of the user's own has neither this nor isInHeap.
#pragma weak tenure_copy

namespace tenure {

[[gnu::weak]] bool isInHeap(Word address);

namespace {

using Compare = int(const void *left, const void *right);
using CompareWith = int(const void *left, const void *right, void *context);

constinit Original<void(void *, size_t, size_t, Compare *)> originalSort("qsort");
constinit Original<void(void *, size_t, size_t, CompareWith *, void *)> originalSortWith("qsort_r");

struct Array {
  char *elements;
  size_t count;
  size_t size;
};

// Nothing can collect under a leaf or a trace function, and a signal handler has no references.
bool mayCollectMeanwhile() {
  return hasStarted() &&
         std::atomic_ref(tenure_thread.exit_frame).load(std::memory_order_relaxed) != 0 &&
         !CriticalSection::isActive() && !isInSignalHandler();
}

// A collection may be updating the words, but none moves into or out of the heap.
bool mayLoseReferences(const Array &array) {
  Word start = addressOf(array.elements);
  if ((start | array.size) % kWordSize != 0 || !mayCollectMeanwhile()) return false;
  // The slots of an object need not hold plain addresses.
  if (&isInHeap == nullptr || isInHeap(start)) return true;
  Word addressMask = ~tagging().tag_mask;
  for (size_t offset = 0; offset < array.count * array.size; offset += kWordSize) {
    if (isInHeap(loadWord(start + offset) & addressMask)) return true;
  }
  return false;
}

// A merge sort, so equal elements keep their order. `order` has room for twice the count. Returns
// the half with the result.
template <typename Comparator>
size_t *sortIndices(const Array &array, size_t *order, Comparator compare) {
  size_t *merged = order + array.count;
  std::iota(order, merged, 0);
  auto comesFirst = [&](size_t later, size_t earlier) {
    return compare(array.elements + earlier * array.size, array.elements + later * array.size) > 0;
  };
  for (size_t width = 1; width < array.count; width *= 2, std::swap(order, merged)) {
    for (size_t start = 0; start < array.count; start += 2 * width) {
      size_t *middle = order + std::min(start + width, array.count);
      size_t *end = order + std::min(start + 2 * width, array.count);
      std::merge(order + start, middle, middle, end, merged + start, comesFirst);
    }
  }
  return order;
}

// By whole words, so each reference is always in the array or in a register.
void swap(const Array &array, size_t left, size_t right) {
  char *one = array.elements + left * array.size, *other = array.elements + right * array.size;
  size_t offset = 0;
  for (; offset + kWordSize <= array.size; offset += kWordSize) {
    Word word = loadWord(addressOf(one + offset));
    storeWord(addressOf(one + offset), loadWord(addressOf(other + offset)));
    storeWord(addressOf(other + offset), word);
  }
  for (; offset < array.size; ++offset) std::swap(one[offset], other[offset]);
}

void permute(const Array &array, size_t *order) {
  for (size_t first = 0; first < array.count; ++first) {
    size_t index = first;
    while (order[index] != first) {
      swap(array, index, order[index]);
      index = std::exchange(order[index], index);
    }
    order[index] = index;
  }
}

template <typename Comparator>
void sort(const Array &array, Comparator compare) {
  if (array.count < 2) return;
  // As in the C library, a jump out of a short sort leaks nothing.
  constexpr size_t kShort = 128;
  size_t few[2 * kShort];
  auto *memory =
      array.count <= kShort ? few : static_cast<size_t *>(calloc(array.count, 2 * sizeof(size_t)));
  if (!memory) fatal("out of memory: cannot sort %zu elements", array.count);
  size_t *order = sortIndices(array, memory, compare);
  if (mayCollectMeanwhile()) {
    // As managed code with no safepoint, this keeps other threads from collecting.
    TenureEntry entry;
    stopProtocol.enter(&entry, addressOf(__builtin_frame_address(0)));
    permute(array, order);
    // An array in a pinned object needs the barrier.
    if (&isInHeap != nullptr && isInHeap(addressOf(array.elements))) {
      tenure_copy(array.elements, array.elements, array.count * array.size);
    }
    stopProtocol.leave();
  } else {
    permute(array, order);
  }
  if (memory != few) free(memory);
}

}  // namespace
}  // namespace tenure

using namespace tenure;

void tenure_sort_(void *elements, size_t count, size_t size, Compare *compare) {
  sort({static_cast<char *>(elements), count, size}, compare);
}

TENURE_STAND_IN void standInSort(void *elements, size_t count, size_t size,
                                 Compare *compare) asm("qsort");
void standInSort(void *elements, size_t count, size_t size, Compare *compare) {
  Array array = {static_cast<char *>(elements), count, size};
  if (mayLoseReferences(array) || !originalSort.get()) return sort(array, compare);
  originalSort.get()(elements, count, size, compare);
}

TENURE_STAND_IN void standInSortWith(void *elements, size_t count, size_t size,
                                     CompareWith *compare, void *context) asm("qsort_r");
void standInSortWith(void *elements, size_t count, size_t size, CompareWith *compare,
                     void *context) {
  Array array = {static_cast<char *>(elements), count, size};
  if (mayLoseReferences(array) || !originalSortWith.get()) {
    return sort(array,
                [&](const void *left, const void *right) { return compare(left, right, context); });
  }
  originalSortWith.get()(elements, count, size, compare, context);
}
