// What a trace has yet to do, in an order that hides its cache misses.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WORK_LIST_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WORK_LIST_H_

#include "runtime/base/address.h"
#include "runtime/base/vector.h"

namespace tenure {

// Items are taken depth first, which keeps a copy near the copies that it points to. An item whose
// object is far from the last one would probably stall, so it waits in a short queue while its
// memory is fetched.
template <typename Item>
class WorkList {
 public:
  void push(Item item) { stack_.push(item); }
  bool empty() const { return stack_.empty(); }

  // Calls process(Item), which may push, until none is left. addressOf(Item) says what that will
  // read first.
  template <typename AddressOf, typename Process>
  [[gnu::always_inline]] void drain(AddressOf &&addressOf, Process &&process) {
    Item waiting[kQueueLength];
    size_t head = 0, tail = 0;
    for (Word last = 0;;) {
      Item item;
      bool isNear = false;
      if (!stack_.empty()) {
        item = stack_.pop();
        Word address = addressOf(item);
        isNear = address - last + kNear < 2 * kNear;
        if (isNear) {
          last = address;
        } else {
          __builtin_prefetch(wordsAt(address));
          __builtin_prefetch(wordsAt(address + kUsualObjectSize - 1));
          waiting[tail++ % kQueueLength] = item;
          if (tail - head < kQueueLength) continue;
        }
      }
      if (!isNear) {
        if (head == tail) return;
        item = waiting[head++ % kQueueLength];
        last = addressOf(item);
      }
      process(item);
    }
  }

 private:
  static constexpr size_t kQueueLength = 16;
  static constexpr size_t kNear = kKiB;
  static constexpr size_t kUsualObjectSize = 4 * kWordSize;

  Vector<Item> stack_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WORK_LIST_H_
