// The free memory between the objects of the region space.
//
// A sweep only offers regions. One is searched when allocation gets to it, by the sizes of its
// objects, so a hole is exact to the word. A hole that is too short for the object at hand is kept
// as a scrap, in a list for its size.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HOLES_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HOLES_H_

#include "runtime/base/vector.h"
#include "runtime/collectors/generational/region_tables.h"
#include "runtime/collectors/generational/size_classes.h"

namespace tenure {

class Holes {
 public:
  constexpr explicit Holes(const RegionTables &tables) : tables_(tables) {}

  // The size of them all, about.
  size_t bytes() const { return bytes_; }

  // Returns false if the region is too full to be worth a search.
  bool offer(Word region);

  // Takes back the emptiest region on offer, if that is no more than `occupancy` full; or gives 0.
  Word withdrawSparsest(double occupancy);

  // Searches a few regions, until it has found `bytes` for later. That keeps it out of a pause.
  void searchAhead(size_t bytes);

  // The searches are short, and may give nothing although there is a hole that fits.
  Range takeScrap(size_t size);
  Range take(size_t size);
  Range takeLines();

  void keep(Range scrap);
  void clear();

 private:
  static constexpr size_t kRegionSize = RegionTables::kRegionSize;
  static constexpr size_t kGrades = 8;

  // It lies at the start of its own memory.
  struct Scrap {
    Scrap *next;
    size_t size;
  };

  Range next(size_t &regionsLeft);
  void search(Word region);
  void addFound(Range hole, bool hasRetiredLines);

  const RegionTables &tables_;
  size_t bytes_ = 0;
  Vector<Word> offered_[kGrades];  // From the emptiest to the fullest.
  Vector<Range> found_;            // In the order in which they will be taken.
  size_t nextFound_ = 0;
  size_t foundBytes_ = 0;
  uint64_t binsInUse_ = 0;
  Scrap *scraps_[binOf(kRegionSize / kWordSize) + 1] = {};
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_HOLES_H_
