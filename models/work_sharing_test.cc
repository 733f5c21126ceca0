// Three workers share a tree. Each node is scanned once, and no worker leaves while there is a node
// that another has yet to take up.

#include "runtime/collectors/generational/work_sharing.h"

#include "models/checker.h"

namespace tenure::models {
namespace {

constexpr Word kNodes = 7;

class Stack {
 public:
  Word *begin() { return items_.data(); }
  Word *end() { return begin() + size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  void push(Word item) { items_.at(size_++) = item; }
  Word pop() { return items_.at(--size_); }
  void truncate(Word *newEnd) { size_ = newEnd - begin(); }

 private:
  std::array<Word, kNodes> items_ = {};
  size_t size_ = 0;
};

struct Worker {
  Stack &items() { return stack; }

  void scanSome() {
    Word node = stack.pop();
    ++*scanned;
    for (Word child : {2 * node, 2 * node + 1}) {
      if (child <= kNodes) stack.push(child);
    }
  }

  static void idle(size_t /*rounds*/) { rl::yield(1, $); }

  Offer<CheckedMemory, 1> offer;
  Stack stack;
  Word *scanned = nullptr;
};

struct Model : rl::test_suite<Model, 3> {
  void before() {
    for (Worker &each : workers) each.scanned = &scanned;
    workers[0].stack.push(1);
  }

  void thread(unsigned index) {
    team.run(workers.at(index));
    RL_ASSERT(scanned == kNodes);
  }

  std::array<Worker, 3> workers;
  Team<CheckedMemory, Worker> team{workers};
  Word scanned = 0;  // Relacy does not see it, so it is never stale.
};

}  // namespace
}  // namespace tenure::models

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test.
int main() { return tenure::models::check<tenure::models::Model>(4); }
