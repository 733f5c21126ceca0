// Runs a protocol in Relacy, which tries many schedules and every stale value that C++ allows.
//
// The protocol must pass as it is written. It is then run again without each of its safeguards in
// turn: each acquire, release and fence. It must fail every time, so the model is known to depend
// on all of them, and a test that includes the runtime's code fails if one is taken out there.
//
// Include this last, since Relacy defines macros with common names.

#ifndef TENURE_MODELS_CHECKER_H_
#define TENURE_MODELS_CHECKER_H_

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <source_location>
#include <span>
#include <sstream>

#include "relacy/relacy.hpp"

#undef memory_order_acq_rel
#undef memory_order_acquire
#undef memory_order_relaxed
#undef memory_order_release
#undef memory_order_seq_cst

namespace tenure::models {

using Place = std::source_location;

// It allocates nothing, since Relacy watches the heap.
class Safeguards {
 public:
  struct Safeguard {
    const char *kind, *file;
    unsigned line;

    bool operator==(const Safeguard &) const = default;
  };

  // Whether the one at `place` is there in this run.
  bool has(const char *kind, Place place = Place::current()) {
    Safeguard own = {kind, place.file_name(), place.line()};
    if (!removed && std::ranges::find(seen(), own) == seen().end()) seen_.at(count_++) = own;
    return !removed || *removed != own;
  }

  std::span<const Safeguard> seen() const { return {seen_.data(), count_}; }

  const Safeguard *removed = nullptr;

 private:
  std::array<Safeguard, 32> seen_ = {};
  size_t count_ = 0;
};

inline Safeguards safeguards;

inline rl::debug_info infoOf(Place place) {
  return {place.function_name(), place.file_name(), place.line()};
}

inline rl::memory_order orderAt(std::memory_order order, Place place) {
  bool isBoth = order == std::memory_order_acq_rel;
  bool acquires =
      (isBoth || order == std::memory_order_acquire) && safeguards.has("acquire", place);
  bool releases =
      (isBoth || order == std::memory_order_release) && safeguards.has("release", place);
  if (acquires) return releases ? rl::mo_acq_rel : rl::mo_acquire;
  return releases ? rl::mo_release : rl::mo_relaxed;
}

// In the place of runtime/platform/shared_memory.h.
struct CheckedMemory {
  // NOLINTBEGIN(readability-identifier-naming): the names of std::atomic.
  template <typename T>
  class Atomic {
   public:
    Atomic(T value = {}) { store(value, std::memory_order_relaxed); }

    T load(std::memory_order order, Place place = Place::current()) const {
      return cell_(infoOf(place)).load(orderAt(order, place));
    }
    void store(T value, std::memory_order order, Place place = Place::current()) {
      cell_(infoOf(place)).store(value, orderAt(order, place));
    }
    T fetch_add(T value, std::memory_order order, Place place = Place::current()) {
      return cell_(infoOf(place)).fetch_add(value, orderAt(order, place));
    }
    T fetch_sub(T value, std::memory_order order, Place place = Place::current()) {
      return cell_(infoOf(place)).fetch_sub(value, orderAt(order, place));
    }
    bool compare_exchange_strong(T &expected, T value, std::memory_order order,
                                 Place place = Place::current()) {
      return cell_(infoOf(place)).compare_exchange_strong(expected, value, orderAt(order, place));
    }

   private:
    rl::atomic<T> cell_;
  };
  // NOLINTEND(readability-identifier-naming)

  // Relacy reports any race on one.
  template <typename T>
  class Plain {
   public:
    Plain(T value = {}) : cell_(value) {}
    Plain &operator=(T value) {
      cell_($) = value;
      return *this;
    }
    operator T() const { return cell_($); }

   private:
    rl::var<T> cell_;
  };

  template <typename T>
  static Atomic<T> &atomic(Atomic<T> &word) {
    return word;
  }

  static void orderStores(Place place = Place::current()) {
    if (safeguards.has("fence", place)) rl::atomic_thread_fence(rl::mo_release, infoOf(place));
  }

  static void fenceAllThreads(Place place = Place::current()) {
    if (safeguards.has("fence", place)) rl::systemwide_fence(infoOf(place));
  }
};

// The schedules are seeded by their numbers, so each run is the same.
template <typename Model>
bool passes(std::ostream &log) {
  rl::test_params settings;
  std::ostringstream progress;
  settings.iteration_count = 200'000;
  settings.output_stream = &log;
  settings.progress_stream = &progress;
  return rl::simulate<Model>(settings);
}

// Returns the test's exit status. The model must have met just that many safeguards.
template <typename Model>
int check(size_t expectedSafeguards) {
  if (!passes<Model>(std::cout)) return 1;
  bool isSound = safeguards.seen().size() == expectedSafeguards;
  std::printf("%zu safeguards, of %zu\n", safeguards.seen().size(), expectedSafeguards);
  for (const Safeguards::Safeguard &each : safeguards.seen()) {
    std::ostringstream log;
    safeguards.removed = &each;
    bool isNeeded = !passes<Model>(log);
    std::printf("%s:%u: without this %s, the model %s\n", each.file, each.line, each.kind,
                isNeeded ? "fails" : "STILL PASSES");
    isSound &= isNeeded;
  }
  return isSound ? 0 : 1;
}

}  // namespace tenure::models

#endif  // TENURE_MODELS_CHECKER_H_
