// Tables whose entries are young or old, so that a minor collection reads only the young ones. An
// entry starts young, and is old once all the objects that it names are.

#ifndef TENURE_RUNTIME_REFERENCES_AGED_H_
#define TENURE_RUNTIME_REFERENCES_AGED_H_

#include "runtime/heap/tracer.h"
#include "runtime/references/tables.h"

namespace tenure {

enum class Age { kYoung, kOld, kDead };

template <typename Entry>
class AgedList {
 public:
  void add(Entry entry) { young_.push(entry); }

  size_t size() const { return young_.size() + old_.size() + unpurged_.size(); }

  template <typename Visit>
  void forEach(Reach reach, Visit &&visit) const {
    if (reach == Reach::kAll) std::ranges::for_each(old_, visit);
    std::ranges::for_each(young_, visit);
  }

  // The same, but `visit` may change the entry, and returns its age.
  template <typename Visit>
  void update(Reach reach, Visit &&visit) {
    if (reach == Reach::kOldLater) unpurged_.swap(old_);
    if (reach == Reach::kAll) {
      keepIf(old_, [&](Entry &entry) { return visit(entry) != Age::kDead; });
    }
    keepIf(young_, [&](Entry &entry) {
      Age age = visit(entry);
      if (age == Age::kOld) old_.push(entry);
      return age == Age::kYoung;
    });
  }

  // Takes some of the entries that were left for later, and keeps those for which `keep` says so.
  // Returns how many it took.
  template <typename Keep>
  size_t purgeSome(Keep &&keep) {
    size_t count = std::min<size_t>(unpurged_.size(), 256);
    for (Entry entry : std::span(unpurged_.end() - count, count)) {
      if (keep(entry)) old_.push(entry);
    }
    unpurged_.truncate(unpurged_.end() - count);
    return count;
  }

 private:
  template <typename Keep>
  static void keepIf(Vector<Entry> &entries, Keep &&keep) {
    Entry *end = entries.begin();
    for (Entry entry : entries) {
      if (keep(entry)) *end++ = entry;
    }
    entries.truncate(end);
  }

  Vector<Entry> young_;
  Vector<Entry> old_;
  Vector<Entry> unpurged_;
};

// A word for each of some objects, for as long as they live.
class AgedMap {
 public:
  size_t size() const { return young_.size() + oldSize_; }
  const Word *find(Word object) const;

  // Makes the entry young.
  void set(Word object, Word value);

  template <typename Visit>
  void forEach(Reach reach, Visit &&visit) const {
    for (size_t index = 0; reach == Reach::kAll && index < old_.size(); ++index)
      old_[index].forEach(visit);
    young_.forEach(visit);
  }

  // Follows the objects that live, and drops the others.
  void update(Tracer &tracer, Reach reach);

  // As for an AgedList.
  size_t purgeSome(IsDead *isDead);

 private:
  AddressMap *partOf(Word object) const;
  void addOld(Word object, Word value);
  template <typename IsGone>
  void eraseIf(AddressMap &part, IsGone &&isGone);

  AddressMap young_;
  // One for each small range of addresses, so that growing or purging one takes little time.
  Vector<AddressMap> old_;
  AddressMap partIndexes_;
  size_t oldSize_ = 0;
  size_t unpurged_ = 0;  // That many of the first.
  Vector<Word> gone_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_REFERENCES_AGED_H_
