#include "runtime/collectors/generational/work_list.h"

#include <algorithm>
#include <vector>

#include "gtest/gtest.h"

namespace tenure {
namespace {

constexpr size_t kCount = 1000;

// Traces a complete binary tree whose nodes lie `spacing` bytes apart, and stops now and then.
std::vector<size_t> trace(size_t spacing) {
  static WorkList<size_t> list;
  std::vector<size_t> order;
  list.push(1);
  while (!list.empty())
    list.drain([&](size_t node) { return node * spacing; },
               [&](size_t node, auto &top) {
                 order.push_back(node);
                 for (size_t child : {2 * node + 1, 2 * node}) {
                   if (child <= kCount) top.push(child);
                 }
                 return order.size() % 100 != 0;
               });
  return order;
}

TEST(WorkList, TakesEachItemOnce) {
  for (size_t spacing : {0, 24, 4096}) {
    std::vector<size_t> order = trace(spacing);
    std::ranges::sort(order);
    ASSERT_EQ(order.size(), kCount) << spacing;
    for (size_t index = 0; index < kCount; ++index) ASSERT_EQ(order[index], index + 1) << spacing;
  }
}

TEST(WorkList, TakesNearItemsDepthFirst) {
  std::vector<size_t> order = trace(0);
  order.resize(4);
  EXPECT_EQ(order, (std::vector<size_t>{1, 2, 4, 8}));
}

}  // namespace
}  // namespace tenure
