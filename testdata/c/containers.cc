// The standard containers with Tenure's allocator, and the containers of the managed heap.

#include <tenure.h>
#include <tenure_containers.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

using tenure::Allocator;
using tenure::Ref;
using tenure::String;
using Box = Ref<long>;

TENURE_GC_FILE;

static Box box(long value) { return tenure::make<long>(value); }

struct Named {
  std::string name;
  Box value;
};

static std::map<int, Box, std::less<>, Allocator<std::pair<const int, Box>>> ordered;

static void standard() {
  std::vector<Box, Allocator<Box>> vector;
  std::deque<Named, Allocator<Named>> deque;
  std::list<Box, Allocator<Box>> list;
  std::unordered_map<Box, Box, tenure::Hash<Box>, std::equal_to<>,
                     Allocator<std::pair<const Box, Box>>>
      squares;
  for (int at = 0; at < 40; ++at) {
    vector.insert(vector.begin(), box(at));
    deque.push_front({"item " + std::to_string(at), box(at)});
    list.push_back(box(at));
    ordered[at] = box(at);
    squares.emplace(vector.front(), box(at * at));
  }
  auto copy = vector;
  std::ranges::sort(copy, [](Box left, Box right) { return *box(*left) < *right; });
  tenure_collect();
  std::printf("%ld %ld %s=%ld %ld %ld %ld\n", *vector[0], *copy[0], deque[1].name.c_str(),
              *deque[1].value, *list.back(), *ordered[7], *squares[copy[6]]);
}

struct Point {
  int x;
  Box y;
};

struct Scope {
  String name;
  tenure::Vector<Point> points;
  tenure::HashMap<String, Box> values;
};

static void inTheHeap() {
  Ref<Scope> scope = tenure::make<Scope>();
  scope->name = String("glo") + std::string("bal");
  for (int at = 0; at < 100; ++at) {
    scope->points.push_back({at, box(2 * at)});
    scope->values[scope->name + std::to_string(at)] = box(at);
  }
  scope->points.pop_back();
  long sum = 0;
  for (auto &point : scope->points) sum += point.x + *point.y;
  String name = scope->name;
  tenure_collect();
  std::printf("%s %zu %ld %ld %d\n", name.c_str(), scope->points.size(), sum,
              **scope->values.find("global42"), scope->values.contains("global"));
  std::printf("%s [%s] %d %d\n", name.substr(3).str().c_str(), String().c_str(), name < "local",
              name == scope->name);
}

// The map agrees with the standard one through many additions and erasures.
static void erasures() {
  tenure::HashMap<int, Box> ours;
  std::map<int, long> theirs;
  int disagreements = 0;
  for (unsigned step = 0, random = 1; step < 2000; ++step) {
    random = random * 1103515245 + 12345;
    int key = static_cast<int>(random >> 16) % 150;
    if (random >> 30 == 0) {
      ours.insert_or_assign(key, box(step));
      theirs[key] = step;
    } else if (random >> 30 == 1) {
      disagreements += ours.erase(key) != theirs.erase(key);
    }
    disagreements += ours.contains(key) != theirs.contains(key);
  }
  ours.for_each([&](int key, Box value) { disagreements += theirs.at(key) != *value; });
  std::printf("%d %d\n", disagreements, ours.size() == theirs.size() && !ours.empty());
}

int main() {
  standard();
  inTheHeap();
  erasures();
}
