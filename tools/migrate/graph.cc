#include "tools/migrate/graph.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace tenure::migrate {

Graph::Graph() : facts_(1), truth_(newFact()) { forbid(Fact{0}); }

Fact Graph::newFact() {
  facts_.emplace_back();
  return facts_.size() - 1;
}

Fact Graph::named(const llvm::Twine &name) {
  Fact &fact = names_[name.str()];
  if (!fact) fact = newFact();
  return fact;
}

void Graph::imply(Fact first, Fact second, Fact effect) {
  if (!first || !second || !effect) return;
  facts_[first].rules.push_back({second, effect});
  if (second != truth_) facts_[second].rules.push_back({first, effect});
}

void Graph::equate(Fact first, Fact second) {
  if (first == second) return;
  imply(first, second);
  imply(second, first);
}

void Graph::forbid(const Shape *shape) {
  if (!shape || named_.contains(shape)) return;
  forbid(shape->isReference);
  forbid(shape->target);
  for (const Shape *part : shape->signature) forbid(part);
}

Region Graph::newRegion() {
  auto region = static_cast<Region>(regions_.size());
  regions_.push_back({region, newFact(), {}});
  return region;
}

const Shape *Graph::add(Shape shape) {
  shape.region = newRegion();
  imply(shape.targetHoldsReferences, holdsReferences(shape.region));
  llvm::SmallVector<const Shape *> parts = {shape.target};
  llvm::append_range(parts, shape.signature);
  for (const Shape *part : parts) {
    // The slot has a fact of its own, so that a forbidden part does not come between the others.
    Slot slot = part ? Slot{newFact(), part->region} : Slot();
    if (part) equate(slot.isReference, part->isReference);
    regions_[shape.region].slots.push_back(slot);
  }
  return &shapes_.emplace_back(std::move(shape));
}

const Shape *Graph::addBeside(Shape shape, const Shape &other) {
  const Shape *added = add(std::move(shape));
  share(added, &other);
  return added;
}

Region Graph::find(Region region) {
  while (regions_[region].parent != region)
    region = regions_[region].parent = regions_[regions_[region].parent].parent;
  return region;
}

void Graph::unite(Region first, Region second) {
  for (llvm::SmallVector<std::pair<Region, Region>> pending = {{first, second}};
       !pending.empty();) {
    auto [left, right] = pending.pop_back_val();
    RegionState &kept = regions_[find(left)], &merged = regions_[find(right)];
    if (&kept == &merged) continue;
    merged.parent = kept.parent;
    equate(kept.holdsReferences, merged.holdsReferences);
    kept.slots.resize(std::max(kept.slots.size(), merged.slots.size()));
    for (auto [ours, theirs] : llvm::zip(kept.slots, merged.slots)) {
      if (!theirs.isReference) continue;
      if (!ours.isReference) ours = theirs;
      equate(ours.isReference, theirs.isReference);
      pending.emplace_back(ours.region, theirs.region);
    }
  }
}

void Graph::share(const Shape *first, const Shape *second) {
  if (first && second) unite(first->region, second->region);
}

void Graph::link(const Shape *first, const Shape *second) {
  if (!first || !second) return;
  equate(first->isReference, second->isReference);
  share(first, second);
}

void Graph::identify(const Shape *first, const Shape *second) {
  if (!first || !second || first == second) return;
  link(first, second);
  if (named_.contains(first) || named_.contains(second)) return;
  if (first->isReference && second->isReference && first->isReference != second->isReference) {
    facts_[first->isReference].twins.push_back(second->isReference);
    facts_[second->isReference].twins.push_back(first->isReference);
  }
  identify(first->target, second->target);
  for (auto [left, right] : llvm::zip(first->signature, second->signature)) identify(left, right);
}

// The compiler does not let any raw pointer become a reference. Where it would refuse, the source
// is made a reference too, and so on back to where the address is taken.
void Graph::flow(const Shape *from, const Shape *to) {
  if (!from || !to) return;
  imply(from->isReference, to->isReference);
  share(from, to);
  imply(to->isReference, from->targetHoldsReferences, from->isReference);
  imply(to->isReference, to->targetHoldsReferences, from->isReference);
  if (from->isVoid && to->isVoid) imply(to->isReference, from->isReference);
}

void Graph::solve() {
  std::vector<Fact> pending;
  for (auto [fact, state] : llvm::enumerate(facts_)) {
    if (state.isForbidden) pending.push_back(fact);
  }
  while (!pending.empty()) {
    Fact fact = pending.back();
    pending.pop_back();
    for (Fact twin : facts_[fact].twins) {
      if (!std::exchange(facts_[twin].isForbidden, true)) pending.push_back(twin);
    }
  }
  facts_[truth_].isTrue = true;
  for (pending = {truth_}; !pending.empty();) {
    Fact fact = pending.back();
    pending.pop_back();
    for (Rule rule : facts_[fact].rules) {
      FactState &effect = facts_[rule.effect];
      if (isTrue(rule.other) && !effect.isForbidden && !std::exchange(effect.isTrue, true))
        pending.push_back(rule.effect);
    }
  }
}

}  // namespace tenure::migrate
