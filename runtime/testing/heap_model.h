// Drives the linked collector through its ABI, beside a model of the object graph. It is native
// code, so its only roots are a global array, a block and pins.

#ifndef TENURE_RUNTIME_TESTING_HEAP_MODEL_H_
#define TENURE_RUNTIME_TESTING_HEAP_MODEL_H_

#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include "runtime/object/object.h"

namespace tenure {

// Making one starts the runtime, so a process has only one.
class HeapModel {
 public:
  struct Options {
    size_t rootCount = 512;
    uint32_t traits = 0;          // It uses what these allow.
    size_t liveLimit = SIZE_MAX;  // It lets go of all objects rather than pass this.
    bool stepsMarking = false;    // Whether it chooses when the old generation is marked.
    std::function<size_t(size_t limit)> below;     // Makes each decision.
    std::function<void(const std::string &)> log;  // Optional. Gets a line for each operation.
  };

  explicit HeapModel(Options options);

  void step();

  // Compares all that the roots reach with the model, and gives the first fault so far, if any.
  std::string verify();

  // A new array of `count` slots, which start at word 1, in the given root.
  Word *allocateArray(size_t root, size_t count);
  Word &rootAt(size_t root) { return roots_[root]; }

  static bool isChecked();

  // As in collectors/generational/stepping.h. The other collector never marks in steps.
  static void stepMarking(size_t steps);
  static bool hasMarks();

  static Word load(Word *slot);
  static void store(Word *slot, Word value);
  static void storeWord(Word *slot, Word word);

 private:
  // `offset` bytes from object `number`, counting a tag. With number 0, `offset` is the whole
  // value: null or an immediate.
  struct Pointer {
    size_t number = 0;
    Word offset = 0;
  };

  // Word 0 of an object is its number, and the others are slots.
  struct Node {
    const TenureLayout *layout;
    std::vector<Pointer> slots;
    Word fixedAt = 0;  // Its address, once that has been exposed.
  };

  size_t below(size_t limit) const { return options_.below(limit); }
  void log(const char *format, size_t a, size_t b = 0, size_t c = 0) const;
  Node &nodeAt(size_t root) { return nodes_[modelRoots_[root].number]; }
  Word *wordsOf(size_t root) { return wordsAt(roots_[root] - modelRoots_[root].offset); }
  size_t offsetInto(size_t root) { return below(8 * (nodeAt(root).slots.size() + 1) + 1); }

  Word *create(size_t root, const TenureLayout &layout, size_t count);
  void allocate(size_t root);
  void link(size_t from, size_t to);
  void linkWord(size_t from, size_t to);
  void follow(size_t root, size_t from);
  void copy(size_t to, size_t from);
  void clear(size_t root);
  void aim(size_t root);
  void pin(size_t root);
  void expose(size_t root);
  void replaceBlock(size_t root);
  void dropAll();

  Options options_;
  std::vector<Word> roots_;
  std::vector<Pointer> modelRoots_;
  TenureGlobalRoot rootRuns_[2];
  TenureImage image_;
  std::vector<Node> nodes_{1};
  std::vector<std::pair<Word, Pointer>> pins_;
  std::unordered_set<Word> exposed_;
  Word *block_ = nullptr;
  Pointer modelBlock_;
  size_t mayBeLive_ = 0;
  std::string fault_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_TESTING_HEAP_MODEL_H_
