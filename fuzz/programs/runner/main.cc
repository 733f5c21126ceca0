// Runs a generated program, which is a shared object, on the heap that this is linked with.

#include <dlfcn.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>

// NOLINTBEGIN(readability-identifier-naming): the programs and the sanitizer use these names.
extern "C" {

int64_t fuzz_marked_stores = 0;

void fuzz_print(int64_t value) { printf("%ld\n", value); }

void fuzz_throw_if_odd(int64_t value) {
  if (value & 1) throw value;
}

void tenure_collect();

// Only the first polls collect, since a long loop has thousands. The collector must find the
// program's frame directly above its own.
void fuzz_poll() {
  static int left = 300;
  if (left-- > 0) [[clang::musttail]]
    return tenure_collect();
}

void fuzz_call_back(void (*function)()) { function(); }

void fuzz_bump(unsigned char *pinned, void (*function)()) {
  ++*pinned;
  function();
  ++*pinned;
}

// A program does not free all its blocks, and tenure-checked explains its own faults.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
const char *__asan_default_options() { return "detect_leaks=0:handle_segv=0"; }

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  alarm(20);
  void *program = dlopen(argv[1], RTLD_NOW);
  if (!program) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  auto call = [&](const char *name) { reinterpret_cast<int64_t (*)()>(dlsym(program, name))(); };
  call("fuzz_start");
  // The second round finds the objects of the first, which are old by then.
  for (int round = 0; round < 2; ++round) {
    call("fuzz_observe");
    try {
      call("fuzz_body");
    } catch (int64_t value) {
      printf("thrown: %ld\n", value);
    }
  }
  call("fuzz_observe");
  printf("stores to write-only volatile locals: %ld\n", fuzz_marked_stores);
}
