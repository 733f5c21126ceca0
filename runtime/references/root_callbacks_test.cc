#include "runtime/references/root_callbacks.h"

#include <random>
#include <set>

#include "gtest/gtest.h"

namespace tenure {
namespace {

TEST(RootCallbacks, AgreeWithAMultiset) {
  static RootCallbacks callbacks;
  std::multiset<std::pair<Word, Word>> model;
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  for (int step = 0; step < 20'000; ++step) {
    // The functions are never called, and 16 and 17 give one key.
    std::pair<Word, Word> pair = {16 + random() % 3, random() % 8};
    RootCallbacks::Callback callback = {reinterpret_cast<TenureTraceFunction *>(pair.first),
                                        wordsAt(pair.second)};
    if (random() % 100 < (step / 500 % 2 == 0 ? 60U : 20U)) {
      callbacks.add(callback);
      model.insert(pair);
    } else {
      ASSERT_EQ(callbacks.remove(callback), !model.extract(pair).empty());
    }
    decltype(model) visited;
    callbacks.forEach([&](RootCallbacks::Callback each) {
      visited.emplace(reinterpret_cast<Word>(each.trace), addressOf(each.holder));
    });
    ASSERT_EQ(visited, model);
    ASSERT_EQ(callbacks.empty(), model.empty());
  }
}

}  // namespace
}  // namespace tenure
