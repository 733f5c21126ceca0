// An exception's references are roots while it is in flight, caught, or held by an exception_ptr.

#include <tenure.h>

#include <cstdio>
#include <exception>

TENURE_GC_FILE;

struct Failure {
  int code;
  tenure::Ref<long> cause;
};

struct Collects {
  ~Collects() { tenure_collect(); }
};

static TenureRef weak;

[[gnu::noinline]] static void fail(long value) {
  Collects onTheWay;
  tenure::Ref<long> cause = tenure::make<long>(value);
  weak = tenure_new_weak(cause);
  throw Failure{1, cause};
}

[[gnu::noinline]] static void catchEach() {
  try {
    fail(1);
  } catch (const Failure &failure) {
    tenure_collect();
    printf("by reference: %ld\n", *failure.cause);
  }

  std::exception_ptr kept;
  try {
    fail(3);
  } catch (...) {
    kept = std::current_exception();
  }
  tenure_collect();
  try {
    std::rethrow_exception(kept);
  } catch (Failure failure) {
    printf("kept, and by value: %ld\n", *failure.cause);
  }
}

int main() {
  catchEach();
  tenure_collect();
  printf("afterwards: %s\n", tenure_weak_target(weak) ? "alive" : "freed");
}
