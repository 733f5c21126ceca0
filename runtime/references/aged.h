// Tables whose entries are young or old, so that a minor collection reads only the young ones. An
// entry starts young, and is old once all the objects that it names are.

#ifndef TENURE_RUNTIME_REFERENCES_AGED_H_
#define TENURE_RUNTIME_REFERENCES_AGED_H_

#include "runtime/heap/tracer.h"

namespace tenure {

enum class Age { kYoung, kOld, kDead };

template <typename Entry>
class AgedList {
 public:
  void add(Entry entry) { young_.push(entry); }

  // Visits each entry that takes part in the trace.
  template <typename Visit>
  void forEach(const Tracer &tracer, Visit &&visit) const {
    if (tracer.collectsOld()) std::ranges::for_each(old_, visit);
    std::ranges::for_each(young_, visit);
  }

  // The same, but `visit` may change the entry, and returns its age.
  template <typename Visit>
  void update(const Tracer &tracer, Visit &&visit) {
    if (tracer.collectsOld()) {
      keepIf(old_, [&](Entry &entry) { return visit(entry) != Age::kDead; });
    }
    keepIf(young_, [&](Entry &entry) {
      Age age = visit(entry);
      if (age == Age::kOld) old_.push(entry);
      return age == Age::kYoung;
    });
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
};

// A word for each of some objects, for as long as they live.
class AgedMap {
 public:
  bool empty() const { return young_.size() + old_.size() == 0; }

  const Word *find(Word object) const {
    const Word *value = young_.find(object);
    return value ? value : old_.find(object);
  }

  // Makes the entry young.
  void set(Word object, Word value) {
    old_.erase(object);
    young_[object] = value;
  }

  template <typename Visit>
  void forEach(const Tracer &tracer, Visit &&visit) const {
    if (tracer.collectsOld()) old_.forEach(visit);
    young_.forEach(visit);
  }

  // Follows the objects that live, and drops the others.
  void update(Tracer &tracer);

 private:
  AddressMap young_;
  AddressMap old_;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_REFERENCES_AGED_H_
