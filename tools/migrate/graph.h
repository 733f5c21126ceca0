// What is known of a whole program's pointers, and the rules by which some become references.

#ifndef TENURE_TOOLS_MIGRATE_GRAPH_H_
#define TENURE_TOOLS_MIGRATE_GRAPH_H_

#include <deque>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

namespace tenure::migrate {

// Something that may turn out to be true, such as "this pointer is a reference". Zero never is.
using Fact = unsigned;

// Memory that some pointers may share, whatever their types, as in Steensgaard's analysis.
using Region = unsigned;

// A pointer type at one place in the program. A function has the shape of a pointer to it, an array
// that of its elements, and any other type has none.
struct Shape {
  Fact isReference = 0;
  Region region = 0;
  Fact targetHoldsReferences = 0;
  const Shape *target = nullptr;
  llvm::SmallVector<const Shape *, 0> signature;  // The result, and then the parameters.
  bool isCode = false;
  bool isVoid = false;
};

class Graph {
 public:
  Graph();

  Fact newFact();
  Fact named(const llvm::Twine &name);
  void assume(Fact fact) { imply(truth_, fact); }
  void imply(Fact cause, Fact effect) { imply(cause, truth_, effect); }
  void imply(Fact first, Fact second, Fact effect);
  void equate(Fact first, Fact second);

  // The type cannot change, as in a system header.
  void forbid(Fact fact) { facts_[fact].isForbidden = true; }
  void forbid(const Shape *shape);
  // It is a typedef's, which one use does not forbid for all the others.
  void name(const Shape *shape) { named_.insert(shape); }

  // Gives the shape a region of its own, which has its target and its signature.
  const Shape *add(Shape shape);
  // The same, in the region of `other`.
  const Shape *addBeside(Shape shape, const Shape &other);

  // Whether any pointer has seen references in that memory.
  Fact holdsReferences(Region region) { return regions_[find(region)].holdsReferences; }

  // The one that stands for all that share its memory, so far.
  Region find(Region region);

  // The two may point to the same memory, so they must agree on what is there.
  void share(const Shape *first, const Shape *second);
  // And they have the same type.
  void link(const Shape *first, const Shape *second);
  // They are two declarations of one thing, so what forbids one forbids the other.
  void identify(const Shape *first, const Shape *second);
  // A value goes from one to the other.
  void flow(const Shape *from, const Shape *to);

  void solve();
  bool isTrue(Fact fact) const { return facts_[fact].isTrue; }
  bool isReference(const Shape *shape) const { return shape && isTrue(shape->isReference); }

 private:
  struct Rule {
    Fact other, effect;
  };
  struct FactState {
    llvm::SmallVector<Rule, 2> rules;
    llvm::SmallVector<Fact, 0> twins;
    bool isForbidden = false;
    bool isTrue = false;
  };
  // Each slot stands for the pointers there: first the one that the memory holds, and then a
  // function's result and parameters.
  struct Slot {
    Fact isReference = 0;
    Region region = 0;
  };
  struct RegionState {
    Region parent;
    Fact holdsReferences;
    llvm::SmallVector<Slot, 1> slots;
  };

  Region newRegion();
  void unite(Region first, Region second);

  std::vector<FactState> facts_;
  std::vector<RegionState> regions_;
  std::deque<Shape> shapes_;
  llvm::DenseSet<const Shape *> named_;
  llvm::StringMap<Fact> names_;
  Fact truth_;
};

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_GRAPH_H_
