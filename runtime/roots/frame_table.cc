#include "runtime/roots/frame_table.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include "collector/abi.h"
#include "runtime/base/table_memory.h"

namespace tenure {
namespace {

// Those that RootSet::addFrame reads.
bool isKnownArea(uint64_t kind) {
  return (kind & ~uint64_t{TENURE_AREA_PRIVATE}) <= TENURE_AREA_WATERMARK;
}

}  // namespace

TableStatus FrameIndex::add(std::span<const uint8_t> table) {
  bool hasUnknownArea = false;
  auto ignore = [](auto...) {};
  const uint8_t *end = table.data() + table.size();
  for (const uint8_t *record = table.data(); record != end;) {
    int32_t distance;
    if (static_cast<size_t>(end - record) < sizeof distance) return TableStatus::kDamaged;
    memcpy(&distance, record, sizeof distance);
    CallSite site = {.returnAddress = addressOf(record) + distance,
                     .areas = record + sizeof distance};
    BasicTableReader<true> reader(site.areas, end);
    reader.readAreas([&](uint64_t kind, auto...) { hasUnknownArea |= !isKnownArea(kind); });
    for (uint64_t left = reader.number(); left != 0 && !reader.hasFailed(); --left) {
      site.returnAddress += reader.number();
      site.roots = reader.position();
      reader.readRoots(ignore, ignore);
      insert(site);
    }
    if (reader.hasFailed()) return TableStatus::kDamaged;
    record = reader.position();
  }
  return hasUnknownArea ? TableStatus::kUnknownArea : TableStatus::kSound;
}

void FrameIndex::release() {
  free(buckets_);
  *this = {};
}

const CallSite *FrameIndex::find(Word returnAddress) const {
  if (size_ == 0) return nullptr;
  const CallSite &site = bucketFor(returnAddress);
  return site.returnAddress ? &site : nullptr;
}

CallSite &FrameIndex::bucketFor(Word returnAddress) const {
  for (size_t index = returnAddress * 0x9e3779b97f4a7c15 >> 32;; ++index) {
    CallSite &site = buckets_[index & (capacity_ - 1)];
    if (site.returnAddress == returnAddress || site.returnAddress == 0) return site;
  }
}

void FrameIndex::insert(const CallSite &site) {
  if (2 * ++size_ > capacity_) {
    std::span old(buckets_, capacity_);
    capacity_ = std::max<size_t>(64, 2 * capacity_);
    buckets_ = allocateZeroed<CallSite>(capacity_);
    for (const CallSite &known : old) {
      if (known.returnAddress) bucketFor(known.returnAddress) = known;
    }
    free(old.data());
  }
  bucketFor(site.returnAddress) = site;
}

}  // namespace tenure
