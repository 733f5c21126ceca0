// A long seeded run of the linked collector against the model.

#include "runtime/testing/heap_model.h"

#include <cstdlib>
#include <random>

#include "gtest/gtest.h"
#include "runtime/tenure.h"

namespace tenure {
namespace {

TEST(Heap, AgreesWithTheModel) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  const char *traits = getenv("MODEL_TRAITS");
  HeapModel model({.traits = traits ? static_cast<uint32_t>(strtoul(traits, nullptr, 10)) : 0,
                   .liveLimit = 2 * kMiB,
                   .stepsMarking = getenv("MODEL_STEPS_MARKING") != nullptr,
                   .below = [&](size_t limit) { return random() % limit; }});
  for (int round = 0; round < 200; ++round) {
    for (int i = 0; i < 2000; ++i) model.step();
    if (round % 50 == 49) tenure_collect();
    ASSERT_EQ(model.verify(), "") << "in round " << round;
  }
}

}  // namespace
}  // namespace tenure
