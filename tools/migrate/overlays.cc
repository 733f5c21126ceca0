#include "tools/migrate/overlays.h"

#include "llvm/ADT/STLExtras.h"

namespace tenure::migrate {

Overlays::Record &Overlays::named(const std::string &name) {
  return records_.try_emplace(name, Record{.name = name}).first->second;
}

bool Overlays::isOverlaid(const Record &record, Region region) {
  for (auto [viewed, seenIn] : std::exchange(views_, {})) {
    if (!allocated_.contains(viewed)) strangers_[graph_.find(seenIn)].insert(viewed);
  }
  auto hasReferenceAt = [&](uint64_t offset) {
    return llvm::any_of(llvm::make_range(record.pointers.equal_range(offset)),
                        [&](const auto &each) { return graph_.isReference(each.second); });
  };
  return llvm::any_of(strangers_[graph_.find(region)], [&](const Record *other) {
    return other->size <= record.size && llvm::any_of(other->pointers, [&](const auto &each) {
             return graph_.isReference(each.second) && !hasReferenceAt(each.first);
           });
  });
}

}  // namespace tenure::migrate
