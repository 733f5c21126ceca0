// Usage: resumptions COUNT
//
// Resumes a generator that walks a ring of nodes, through a handle that the optimizer cannot see.
// With -DPLAIN it has no collector.

#include <coroutine>
#include <cstdio>
#include <cstdlib>

#ifdef PLAIN
#define TENURE_REF(type) type *
#define TENURE_NEW(type) static_cast<type *>(calloc(1, sizeof(type)))
#else
#include <tenure.h>
TENURE_GC_FILE;
#endif

struct Node {
  long value;
  TENURE_REF(Node) next;
};

struct Walk {
  // NOLINTBEGIN(readability-identifier-naming): the language's names.
  struct promise_type {
    TENURE_REF(Node) node = nullptr;
    Walk get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(TENURE_REF(Node) next) {
      node = next;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };
  // NOLINTEND(readability-identifier-naming)

  std::coroutine_handle<promise_type> handle;
};

[[gnu::noinline]] static Walk walk(TENURE_REF(Node) node) {
  for (; node; node = node->next) co_yield node;
}

int main(int /*count*/, char **arguments) {
  TENURE_REF(Node) last = TENURE_NEW(Node);
  TENURE_REF(Node) first = last;
  for (long value = 1; value < 100; ++value) {
    TENURE_REF(Node) node = TENURE_NEW(Node);
    node->value = value;
    node->next = first;
    first = node;
  }
  last->next = first;
  std::coroutine_handle handle = walk(first).handle;
  long sum = 0;
  for (long left = atol(arguments[1]); left != 0; --left) {
    handle.resume();
    sum += handle.promise().node->value;
  }
  printf("%ld\n", sum);
}
