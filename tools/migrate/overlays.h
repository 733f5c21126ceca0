// Finds the allocations whose size names one struct, and whose memory may be used as another that
// has references elsewhere.
//
// A struct that the program allocates by its own size is taken to get its memory there. Any other
// that a cast leads to must lie over something else.

#ifndef TENURE_TOOLS_MIGRATE_OVERLAYS_H_
#define TENURE_TOOLS_MIGRATE_OVERLAYS_H_

#include <map>
#include <set>
#include <string>

#include "tools/migrate/graph.h"

namespace tenure::migrate {

class Overlays {
 public:
  struct Record {
    std::string name;
    uint64_t size = 0;  // This and the offsets are in bits.
    std::multimap<uint64_t, const Shape *> pointers;
  };

  explicit Overlays(Graph &graph) : graph_(graph) {}

  // Gives the one entry of that name. It has no size until the caller describes it.
  Record &named(const std::string &name);

  void addAllocation(const Record &record) { allocated_.insert(&record); }
  void addView(const Record &record, Region region) { views_.emplace_back(&record, region); }

  // After solving.
  bool isOverlaid(const Record &record, Region region);

 private:
  Graph &graph_;
  std::map<std::string, Record> records_;
  std::set<const Record *> allocated_;
  std::vector<std::pair<const Record *, Region>> views_;
  std::map<Region, std::set<const Record *>> strangers_;  // Made from `views_`, on first use.
};

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_OVERLAYS_H_
