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
template <typename Item>
class WorkList {
 public:
  void push(Item item) { stack_.push(item); }
  bool empty() const { return stack_.empty(); }

  // So that code can take either a list or its Top.
  template <typename Function>
  void aside(Function &&function) {
    function();
  }

  // An item counts as near within this distance. With zero they all wait.
  void setNear(size_t distance) { near_ = distance; }

  // How many items have waited in the last drain.
  size_t waited() const { return waited_; }

  WorkStack<Item> &items() { return stack_; }

  // The top of the stack while it drains, which stays in registers.
  class Top {
   public:
    explicit Top(WorkStack<Item> &stack) : stack_(stack) { load(); }

    // There is room for the slots of one `fixed_mask`.
    void push(Item item) { *end_++ = item; }

    // For code that uses the list itself.
    template <typename Function>
    [[gnu::always_inline]] void aside(Function &&function) {
      stack_.truncate(end_);
      function();
      load();
    }

   private:
    friend class WorkList;
    static constexpr size_t kRoom = 64;

    void load() {
      stack_.reserve(stack_.size() + kRoom);
      begin_ = stack_.begin();
      end_ = stack_.end();
      last_ = begin_ + stack_.capacity() - kRoom;
    }

    WorkStack<Item> &stack_;
    Item *begin_, *end_, *last_;
  };

  // Calls process(Item, Top &), which may push, until none is left or it returns false.
  // addressOf(Item) says what that will read first, or is zero if it should not wait. And
  // fetch(Word address) prefetches anything else.
  template <typename AddressOf, typename Process>
  [[gnu::always_inline]] void drain(AddressOf &&addressOf, Process &&process) {
    drain(addressOf, process, [](Word) {});
  }
  template <typename AddressOf, typename Process, typename Fetch>
  [[gnu::always_inline]] void drain(AddressOf &&addressOf, Process &&process, Fetch &&fetch) {
    if (empty()) return;
    Item waiting[kQueueLength];
    size_t head = 0, tail = 0;
    Top top(stack_);
    const size_t near = near_;
    for (Word last = 0;;) {
      Item item;
      bool isNear = false;
      if (top.end_ != top.begin_) {
        item = *--top.end_;
        Word address = addressOf(item);
        isNear = address - last + near < 2 * near || address == 0;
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
        if (head == tail) break;
        item = waiting[head++ % kQueueLength];
        last = addressOf(item);
      }
      if (!process(item, top)) break;
      if (top.end_ > top.last_) [[unlikely]] {
        top.aside([] {});
      }
    }
    waited_ = tail;
    stack_.truncate(top.end_);
    while (tail != head) stack_.push(waiting[--tail % kQueueLength]);
  }

 private:
  static constexpr size_t kQueueLength = 32;
  static constexpr size_t kAhead = 2048;
  static constexpr size_t kUsualObjectSize = 6 * kWordSize;

  WorkStack<Item> stack_;
  size_t near_ = kKiB;
  size_t waited_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_WORK_LIST_H_
