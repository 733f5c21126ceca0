// Every node is held while the graph changes, so the collections of a stress run clear nothing.
// Then all but a few are let go for one collection.

#include "fuzz/heap/services.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "fuzz/heap/liveness.h"
#include "fuzz/support/harness.h"
#include "runtime/tenure_references.h"
#include "runtime/testing/heap_model.h"

#pragma weak tenure_young

namespace tenure::fuzz {
namespace {

enum Field { kNumber, kStrong, kWeak, kEphemeron, kHidden };

Word *fieldsOf(void *node) { return static_cast<Word *>(node); }
void *load(void *node, Field field) { return wordsAt(HeapModel::load(fieldsOf(node) + field)); }
int numberOf(void *node) { return node ? static_cast<int>(fieldsOf(node)[kNumber]) : 0; }
void traceNode(void *node, TenureVisitor *visitor) {
  tenure_visit(visitor, fieldsOf(node) + kHidden);
}

TenureStatistics statistics() {
  TenureStatistics now;
  tenure_get_statistics(&now, sizeof now);
  return now;
}

class Services {
 public:
  explicit Services(Choices &choices) : choices_(choices) { tenure_add_roots(traceRoot, this); }
  ~Services() { tenure_remove_roots(traceRoot, this); }

  void round() {
    for (int number = 1; number < kNodeCount; ++number) {
      if (!node(number)) create(number);
    }
    for (uint64_t left = choices_.below(32); left != 0; --left) {
      change(anyNode());
      if (choices_.oneIn(4)) HeapModel::stepMarking(1 + choices_.below(16));
    }
    // What a marking has found so far stays alive, and the model does not know what that is.
    while (HeapModel::hasMarks()) HeapModel::stepMarking(8);
    collectOnce();
    for (int number = 1; number < kNodeCount; ++number) observe(number);
    tenure_run_finalizers();
    for (const ModelNode &each : graph_) require(!each.isQueued, "a finalizer has not run");
  }

 private:
  static void traceRoot(void *self, TenureVisitor *visitor) {
    tenure_visit(visitor, &static_cast<Services *>(self)->callbackRoot_);
  }

  static void finalize(void *node, void *context) {
    auto &self = *static_cast<Services *>(context);
    require(std::exchange(self.graph_[numberOf(node)].isQueued, false),
            "a finalizer runs early, or twice");
    self.check(node);
  }

  int anyNode() { return 1 + static_cast<int>(choices_.below(kNodeCount - 1)); }
  Word &held(int number) { return heap_.rootAt(number); }
  Word &entry(int number) { return heap_.rootAt(kNodeCount + number); }
  void *node(int number) { return wordsAt(held(number)); }

  void create(int number) {
    uint64_t way = choices_.below(8);
    void *made = way == 7                  ? tenure_new_fixed(layout_, choices_.pick({0U, 9000U}))
                 : way == 6 && number != 1 ? tenure_new_like(node(1), 3)
                                           : tenure_new(layout_, 0);
    held(number) = addressOf(made);
    fieldsOf(made)[kNumber] = number;
    graph_[number] = {};
    facts_[number].hash = tenure_hash(made);
    facts_[number].fixedAt = way == 7 ? tenure_fixed_address(made) : nullptr;
    tenure_free_handle(std::exchange(facts_[number].observer, tenure_new_weak_handle(made)));
    entry(number) = addressOf(tenure_new_ephemeron(made, made));
  }

  void store(int number, Field field, void *value) {
    HeapModel::store(fieldsOf(node(number)) + field, addressOf(value));
  }

  void change(int number) {
    ModelNode &own = graph_[number];
    int other = static_cast<int>(choices_.below(kNodeCount));
    auto log = [&](std::string_view what) { show(absl::StrCat("node ", number, what, other), ""); };
    switch (choices_.below(5)) {
      case 0:
        log(" refers to ");
        return store(number, kStrong, node(own.strong = other));
      case 1:
        log(" hides ");
        fieldsOf(node(number))[kHidden] = held(own.hidden = other);
        return tenure_barrier(node(number), traceNode);
      case 2:
        log(" refers weakly to ");
        return store(number, kWeak, tenure_new_weak(node(own.weak = other)));
      case 3:
        own.key = anyNode();
        log(absl::StrCat(" maps ", own.key, " to "));
        return store(number, kEphemeron,
                     tenure_new_ephemeron(node(own.key), node(own.value = other)));
      default:
        show(absl::StrCat("node ", number, " has a finalizer"), "");
        if (!std::exchange(own.hasFinalizer, true))
          tenure_add_finalizer(node(number), finalize, this);
    }
  }

  // The node that was pinned last is kept too. It is the only young one that old garbage can name.
  void collectOnce() {
    NodeSet roots = {}, rootsAndOld;
    int called = anyNode(), pinned = anyNode(), handled = std::exchange(lastPinned_, pinned);
    roots[called] = roots[pinned] = roots[handled] = true;
    callbackRoot_ = held(called);
    void *pin = tenure_pin(node(pinned));
    TenureHandle *handle = tenure_new_handle(node(handled));
    for (int number = 0; number < kNodeCount; ++number) {
      bool isOld =
          !HeapModel::isChecked() && held(number) - tenure_young[0].start >= tenure_young[0].size;
      rootsAndOld[number] = roots[number] || isOld;
      held(number) = 0;
    }

    TenureStatistics before = statistics();
    uint64_t way = choices_.below(5);
    show(absl::StrCat("collection ", way, ", with the roots ", called, ", ", pinned, " and ",
                      handled),
         "");
    if (way == 0) tenure_collect();
    int inSnapshot = way == 1 ? countInSnapshot() : -1;
    if (way == 2) HeapModel::stepMarking(1);
    while (statistics().pause_nanoseconds == before.pause_nanoseconds) tenure_new(garbage_, 8000);
    while (HeapModel::hasMarks()) HeapModel::stepMarking(1 + choices_.below(4));
    if (!HeapModel::isChecked()) collect(graph_, rootsAndOld);
    if (statistics().major_collections != before.major_collections) collect(graph_, roots);

    require(inSnapshot < 0 || inSnapshot == std::ranges::count_if(graph_, &ModelNode::isLive),
            "the snapshot has ", inSnapshot, " nodes");
    require(numberOf(pin) == pinned && numberOf(wordsAt(callbackRoot_)) == called &&
                numberOf(tenure_get_handle(handle)) == handled,
            "a root is wrong");
    tenure_unpin(pin);
    tenure_free_handle(handle);
  }

  static int countInSnapshot() {
    std::filesystem::path path =
        std::filesystem::temp_directory_path() / absl::StrCat("tenure-", getpid());
    require(tenure_write_snapshot(path.c_str()) == 0, "no snapshot was written");
    std::ifstream file(path);
    std::filesystem::remove(path);
    int types = 0, count = 0;
    std::string prefix = "none";
    for (std::string line; std::getline(file, line);) {
      types += line.starts_with("type ");
      if (line == "type node") prefix = absl::StrCat("object ", types, " ");
      count += line.starts_with(prefix);
    }
    return count;
  }

  void observe(int number) {
    ModelNode &own = graph_[number];
    void *found = tenure_weak_target(wordsAt(entry(number)));
    held(number) = addressOf(found);
    require(numberOf(found) == (own.isLive ? number : 0), "node ", number,
            own.isLive ? " is lost" : " is still alive");
    require(tenure_ephemeron_value(wordsAt(entry(number))) == found &&
                tenure_get_handle(facts_[number].observer) == (own.isObserved ? found : nullptr),
            "the weak handle or the entry of node ", number, " is wrong");
    tenure_set_handle(facts_[number].observer, found);
    own.isObserved = true;
    if (found) check(found);
  }

  void check(void *found) {
    int number = numberOf(found);
    const ModelNode &own = graph_[number];
    auto expect = [&](void *value, int expected, std::string_view what) {
      require(numberOf(value) == expected, "the ", what, " of node ", number, " should be ",
              expected);
    };
    expect(load(found, kStrong), own.strong, "reference");
    expect(wordsAt(fieldsOf(found)[kHidden]), own.hidden, "hidden reference");
    if (void *weak = load(found, kWeak))
      expect(tenure_weak_target(weak), own.weak, "weak reference");
    if (void *ephemeron = load(found, kEphemeron)) {
      expect(tenure_weak_target(ephemeron), own.key, "key");
      expect(tenure_ephemeron_value(ephemeron), own.value, "value");
    }
    const Facts &facts = facts_[number];
    require(tenure_hash(found) == facts.hash && (!facts.fixedAt || facts.fixedAt == found),
            "the hash or the fixed address of node ", number, " has changed");
  }

  struct Facts {
    uint64_t hash;
    void *fixedAt;
    TenureHandle *observer;
  };

  Choices &choices_;
  HeapModel heap_{{.rootCount = size_t{2} * kNodeCount}};
  const TenureLayout *layout_ = tenure_make_layout("node", "8rrr8", "1", nullptr);
  const TenureLayout *garbage_ = tenure_make_layout("garbage", "", "1", nullptr);
  Graph graph_;
  std::array<Facts, kNodeCount> facts_ = {};
  Word callbackRoot_ = 0;
  int lastPinned_ = 1;
};

}  // namespace

void exerciseServices(Choices &choices) {
  Services services(choices);
  for (int left = 12; left != 0 && !choices.empty(); --left) services.round();
}

}  // namespace tenure::fuzz
