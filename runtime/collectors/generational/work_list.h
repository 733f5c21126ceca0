// What a trace has yet to do, in an order that hides its cache misses.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WORK_LIST_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WORK_LIST_H_

#include "runtime/base/address.h"
#include "runtime/base/vector.h"
#include "runtime/platform/memory.h"

namespace tenure {

// A thread that calls malloc gets an arena, whose addresses count towards `ulimit -v` for good.
template <typename Item>
using WorkStack = Vector<Item, MappedMemory>;

// Items are taken depth first, which keeps a copy near the copies that it points to. An item whose
// object is far from the last one would probably stall, so it waits in a short queue while its
// memory is fetched.
template <typename Item, size_t kNear = kKiB>
class WorkList {
 public:
  void push(Item item) { stack_.push(item); }
  bool empty() const { return stack_.empty(); }

  WorkStack<Item> &items() { return stack_; }

  // Calls process(Item), which may push, until none is left or it returns false. addressOf(Item)
  // says what that will read first, or is zero if it should not wait. And fetch(Word address)
  // prefetches anything else.
  template <typename AddressOf, typename Process>
  [[gnu::always_inline]] void drain(AddressOf &&addressOf, Process &&process) {
    drain(addressOf, process, [](Word) {});
  }
  template <typename AddressOf, typename Process, typename Fetch>
  [[gnu::always_inline]] void drain(AddressOf &&addressOf, Process &&process, Fetch &&fetch) {
    Item waiting[kQueueLength];
    size_t head = 0, tail = 0;
    for (Word last = 0;;) {
      Item item;
      bool isNear = false;
      if (!stack_.empty()) {
        item = stack_.pop();
        Word address = addressOf(item);
        isNear = address - last + kNear < 2 * kNear || address == 0;
        if (isNear) {
          // A run of near items sweeps through memory, up or down, in steps too uneven for the
          // processor to fetch ahead.
          __builtin_prefetch(wordsAt(address + kAhead));
          __builtin_prefetch(wordsAt(address - kAhead));
          last = address;
        } else {
          __builtin_prefetch(wordsAt(address));
          __builtin_prefetch(wordsAt(address + kUsualObjectSize - 1));
          fetch(address);
          waiting[tail++ % kQueueLength] = item;
          if (tail - head < kQueueLength) continue;
        }
      }
      if (!isNear) {
        if (head == tail) return;
        item = waiting[head++ % kQueueLength];
        last = addressOf(item);
      }
      if (!process(item)) break;
    }
    while (tail != head) stack_.push(waiting[--tail % kQueueLength]);
  }

 private:
  static constexpr size_t kQueueLength = 32;
  static constexpr size_t kAhead = 2048;
  static constexpr size_t kUsualObjectSize = 4 * kWordSize;

  WorkStack<Item> stack_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WORK_LIST_H_
