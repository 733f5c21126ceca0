// After any sequence of operations, the heap agrees with the model. A last one that misuses the
// runtime ends the program with the message that the manual gives.

#include "fuzz/support/harness.h"

#include <cstdlib>
#include <optional>
#include <random>

#include "absl/strings/match.h"
#include "fuzz/heap/services.h"
#include "fuzz/support/child.h"
#include "fuzz/support/choices.h"
#include "runtime/tenure_references.h"
#include "runtime/testing/heap_model.h"

namespace tenure::fuzz {
namespace {

struct Misuse {
  std::string_view report;
  bool needsChecked;
  // `array` has four slots, and is in root 0.
  void (*commit)(HeapModel &model, Word *array);
};

Word readAt(Word address) { return *static_cast<volatile Word *>(wordsAt(address)); }

constexpr Misuse kMisuses[] = {
    {"memory", false, [](HeapModel &model, Word *) { model.allocateArray(1, size_t{1} << 25); }},
    {"memory", false, [](HeapModel &model, Word *) { model.allocateArray(1, SIZE_MAX / 8); }},
    {"matches no tenure_pin", false, [](HeapModel &, Word *array) { tenure_unpin(array); }},
    {"after tenure_free_handle", false,
     [](HeapModel &, Word *array) {
       TenureHandle *handle = tenure_new_handle(array);
       tenure_free_handle(handle);
       tenure_get_handle(handle);
     }},
    {"no weak reference", false, [](HeapModel &, Word *array) { tenure_weak_target(array); }},
    {"may move", false,
     [](HeapModel &, Word *array) { tenure_fixed_address(tenure_clone(array)); }},
    {"stale reference", true,
     [](HeapModel &, Word *array) {
       tenure_collect();
       HeapModel::load(array + 1);
     }},
    {"missing load barrier", true,
     [](HeapModel &, Word *array) {
       HeapModel::store(array + 1, addressOf(array));
       readAt(array[1]);
     }},
    {"missing store barrier", true,
     [](HeapModel &, Word *array) {
       array[1] = addressOf(array);
       tenure_collect();
     }},
    {"wrong layout", true,
     [](HeapModel &, Word *array) { HeapModel::store(array, addressOf(array)); }},
    {"interior pointer", true,
     [](HeapModel &, Word *array) { HeapModel::store(array + 1, addressOf(array + 2)); }},
    {"out of bounds", true,
     [](HeapModel &, Word *array) { tenure_copy(array + 2, array + 1, 32); }},
};

// Now and then a run of steps comes from a seed, since no input is long enough to fill a heap.
void exercise(Choices &choices, size_t limit, size_t stress, const Misuse *misuse) {
  std::optional<std::mt19937_64> random;
  HeapModel::Options options = {
      .rootCount = choices.pick({4U, 16U, 200U}),
      .traits = choices.pick<uint32_t>({0, 0, TENURE_TRAIT_WORDS,
                                        TENURE_TRAIT_WORDS | TENURE_TRAIT_AMBIGUOUS,
                                        TENURE_TRAIT_WORDS | TENURE_TRAIT_TORN_VARIANTS,
                                        TENURE_TRAIT_INTERIOR, TENURE_TRAIT_RECOVERS}),
      .liveLimit = std::min(limit / 4, stress ? kMiB / 2 : 4 * kMiB),
      .stepsMarking = choices.oneIn(2),
      .below = [&](size_t most) { return random ? (*random)() % most : choices.below(most); }};
  if (isVerbose()) options.log = [](const std::string &line) { puts(line.c_str()); };
  HeapModel model(options);
  auto verify = [&] {
    std::string fault = model.verify();
    fflush(stdout);
    require(fault.empty(), fault);
  };
  for (size_t left = stress ? 100 * stress : 20000; left != 0 && !choices.empty(); --left) {
    uint64_t choice = choices.below(64);
    if (choice == 62) {
      if (options.log) options.log("collect");
      tenure_collect();
    } else if (choice == 63) {
      size_t steps = std::min(left - 1, size_t{1} << choices.below(14));
      random.emplace(choices.below(256));
      for (left -= steps; steps != 0; --steps) model.step();
      random.reset();
    } else {
      model.step();
    }
    if (choice >= 61) verify();
  }
  verify();
  if (misuse) misuse->commit(model, model.allocateArray(0, 4));
}

void run(std::string_view input) {
  Choices choices(input);
  size_t limit = choices.pick({3U, 4U, 16U, 128U}) * kMiB;
  size_t stress = choices.pick({0U, 1U, 3U, 20U});
  bool usesServices = choices.oneIn(3);
  const Misuse *misuse = !usesServices && choices.oneIn(24) ? &choices.among(kMisuses) : nullptr;
  if (misuse && misuse->needsChecked && !HeapModel::isChecked()) misuse = nullptr;
  show(absl::StrCat("TENURE_HEAP=", limit, " TENURE_STRESS=", stress),
       misuse ? absl::StrCat("ending in a misuse: ", misuse->report) : "");
  Ending ending = runInChild([&] {
    setenv("TENURE_HEAP", absl::StrCat(limit).c_str(), 1);
    setenv("TENURE_STRESS", absl::StrCat(stress).c_str(), 1);
    setenv("TENURE_VERIFY", "1", 1);
    for (const char *name : {"TENURE_PAUSE", "TENURE_WORKERS", "TENURE_STATS", "TENURE_STATS_FILE",
                             "TENURE_SNAPSHOT", "TENURE_TRACE"})
      unsetenv(name);
    usesServices ? exerciseServices(choices) : exercise(choices, limit, stress, misuse);
  });
  if (!ending.errors.empty()) show("what it printed", ending.errors);
  bool isRight = misuse ? ending.status == 1 && ending.errors.starts_with("tenure") &&
                              absl::StrContains(ending.errors, misuse->report)
                        : ending.status == 0;
  require(isRight, "it ended with status ", ending.status);
}

}  // namespace

const Harness kHarness = {run};

}  // namespace tenure::fuzz
