// C++20's coroutines keep references in their parameters, locals, temporaries and promises.

#include <tenure.h>

#include <coroutine>
#include <cstdio>
#include <exception>
#include <thread>
#include <utility>

TENURE_GC_FILE;

using Box = tenure::Ref<long>;

[[gnu::noinline]] static Box box(long value) { return tenure::make<long>(value); }

class Generator {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the language's names.
  struct promise_type {
    Box value = nullptr;
    Generator get_return_object() { return Generator(*this); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(Box next) {
      value = next;
      return {};
    }
    void return_void() { value = nullptr; }
    void unhandled_exception() { std::terminate(); }
  };
  // NOLINTEND(readability-identifier-naming)

  explicit Generator(promise_type &promise) : handle_(Handle::from_promise(promise)) {}
  Generator(Generator &&other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Generator() {
    if (handle_) handle_.destroy();
  }

  Box next() {
    handle_.resume();
    tenure_collect();
    return handle_.promise().value;
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  Handle handle_;
};

// It goes on in its awaiter by symmetric transfer.
struct Task {
  // NOLINTBEGIN(readability-identifier-naming): the language's names.
  struct promise_type {
    Box result = nullptr;
    std::coroutine_handle<> awaiter = std::noop_coroutine();

    struct Transfer : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> own) noexcept {
        return own.promise().awaiter;
      }
    };

    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Transfer final_suspend() noexcept { return {}; }
    void return_value(Box value) { result = value; }
    void unhandled_exception() { std::terminate(); }
  };

  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> awaiter) {
    handle.promise().awaiter = awaiter;
    return handle;
  }
  Box await_resume() {
    Box result = handle.promise().result;
    handle.destroy();
    return result;
  }
  // NOLINTEND(readability-identifier-naming)

  std::coroutine_handle<promise_type> handle;
};

struct Pair {
  Box first, second, third;
};

[[gnu::noinline]] static void refill(Box *place) { *place = box(**place + 1); }

static Generator sums(Box start, Pair steps) {
  Box lent = box(10);
  tenure::Ref<long> numbers = tenure::makeArray<long>(3);
  tenure::Ref<long> last = numbers + 2, before = numbers - 100;
  for (int round = 0; round < 2; ++round) {
    refill(&lent);
    co_yield box(*start + *lent + *steps.third);
    *last += 5;
  }
  co_yield box(before[102]);
}

static Generator pinned() {
  tenure::Ref<long> number = box(1);
  TENURE_PIN(raw, number);
  co_yield number;
  *raw = 77;
  co_yield number;
}

static Generator doubled(Box start) {
  Generator inner = sums(start, {nullptr, nullptr, box(0)});
  while (Box each = inner.next()) co_yield box(2 * *each);
}

static Task leaf(long value) { co_return box(value); }

static Task total(long count) {
  Box sum = box(0);
  for (long step = 0; step < count; ++step) sum = box(*sum + *co_await leaf(step));
  co_return sum;
}

static Generator holding(Box held) {
  co_yield nullptr;
  co_yield held;
}

static void show(const char *name, Generator generator) {
  printf("%s:", name);
  while (Box each = generator.next()) printf(" %ld", *each);
  puts("");
}

[[gnu::noinline]] static TenureRef watchUntilDestroyed() {
  Generator generator = holding(box(1));
  generator.next();
  return tenure_new_weak(generator.next());
}

int main() {
  show("sums", sums(box(100), {box(1), box(2), box(1000)}));
  show("pinned", pinned());
  show("nested", doubled(box(1)));

  Task task = total(3000);
  task.handle.resume();
  printf("transfers: %ld\n", *task.await_resume());

  Generator moved = holding(box(42));
  moved.next();
  std::thread([&] { printf("on another thread: %ld\n", *moved.next()); }).join();

  TenureRef weak = watchUntilDestroyed();
  tenure_collect();
  printf("after destroy: %s\n", tenure_weak_target(weak) ? "alive" : "freed");
}
