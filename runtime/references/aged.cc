#include "runtime/references/aged.h"

namespace tenure {
namespace {

constexpr size_t kPartSize = 256 * kKiB;

Word keyOfPart(Word object) { return object / kPartSize + 1; }

}  // namespace

AddressMap *AgedMap::partOf(Word object) const {
  const Word *index = partIndexes_.find(keyOfPart(object));
  return index ? &old_[*index] : nullptr;
}

const Word *AgedMap::find(Word object) const {
  if (const Word *value = young_.find(object)) return value;
  const AddressMap *part = partOf(object);
  return part ? part->find(object) : nullptr;
}

void AgedMap::set(Word object, Word value) {
  if (AddressMap *part = partOf(object); part && part->find(object)) {
    part->erase(object);
    --oldSize_;
  }
  young_[object] = value;
}

void AgedMap::addOld(Word object, Word value) {
  if (!partOf(object)) {
    partIndexes_[keyOfPart(object)] = old_.size();
    old_.push({});
  }
  (*partOf(object))[object] = value;
  ++oldSize_;
}

template <typename IsGone>
void AgedMap::eraseIf(AddressMap &part, IsGone &&isGone) {
  gone_.clear();
  part.forEach([&](Word object, Word value) {
    if (isGone(object, value)) gone_.push(object);
  });
  part.eraseAll(gone_);
  oldSize_ -= gone_.size();
}

// Most old objects stay where they are, and so do their entries.
void AgedMap::update(Tracer &tracer, Reach reach) {
  struct Entry {
    Word object, value;
  };
  Vector<Entry> moved;
  auto reinsert = [&](Word now, Word value) {
    if (now != 0) moved.push({now, value});
  };
  if (reach == Reach::kOldLater) unpurged_ = old_.size();
  for (AddressMap &part : std::span(old_.begin(), reach == Reach::kAll ? old_.size() : 0)) {
    eraseIf(part, [&](Word object, Word value) {
      Word now = tracer.follow(object);
      if (now != object) reinsert(now, value);
      return now != object;
    });
  }
  young_.forEach([&](Word object, Word value) { reinsert(tracer.follow(object), value); });
  young_.release();
  young_.reserve(
      std::ranges::count_if(moved, [&](Entry each) { return tracer.isYoung(each.object); }));
  for (auto [object, value] : moved) {
    tracer.isYoung(object) ? static_cast<void>(young_[object] = value) : addOld(object, value);
  }
  moved.release();
}

size_t AgedMap::purgeSome(IsDead *isDead) {
  if (unpurged_ == 0) return 0;
  AddressMap &part = old_[--unpurged_];
  size_t work = 1 + part.size();
  eraseIf(part, [&](Word object, Word /*value*/) { return isDead(object); });
  return work;
}

}  // namespace tenure
