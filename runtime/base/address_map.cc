#include "runtime/base/address_map.h"

#include <algorithm>
#include <utility>

#include "runtime/base/assertions.h"
#include "runtime/base/fatal.h"
#include "runtime/base/table_memory.h"

namespace tenure {
namespace {

constexpr size_t kMinCapacity = 16;

}  // namespace

// The entry that has the key, or else the free one where it belongs.
AddressMap::Entry &AddressMap::entryFor(Word key) const {
  size_t index = home(key);
  while (entries_[index].key != 0 && entries_[index].key != key) index = wrap(index + 1);
  return entries_[index];
}

Word *AddressMap::find(Word key) const {
  if (size_ == 0) return nullptr;
  Entry &entry = entryFor(key);
  return entry.key != 0 ? &entry.value : nullptr;
}

Word &AddressMap::operator[](Word key) {
  TENURE_ASSERT(key != 0);
  reserve(size_ + 1);
  Entry &entry = entryFor(key);
  if (std::exchange(entry.key, key) == 0) ++size_;
  return entry.value;
}

void AddressMap::remove(Word key) {
  if (!find(key)) return;
  size_t hole = &entryFor(key) - entries_.data();
  entries_[hole] = {};
  // Each later entry that a search could no longer reach moves back.
  for (size_t index = wrap(hole + 1); entries_[index].key != 0; index = wrap(index + 1)) {
    if (wrap(index - home(entries_[index].key)) < wrap(index - hole)) continue;
    entries_[hole] = std::exchange(entries_[index], {});
    hole = index;
  }
  --size_;
}

void AddressMap::eraseAll(std::span<const Word> keys) {
  for (Word key : keys) remove(key);
  if (entries_.size() > kMinCapacity && 8 * size_ < entries_.size())
    resize(std::max(std::bit_ceil(4 * size_), kMinCapacity));
}

void AddressMap::reserve(size_t size) {
  if (2 * size > entries_.size()) resize(std::max(std::bit_ceil(2 * size), kMinCapacity));
}

void AddressMap::resize(size_t capacity) {
  auto *table = static_cast<Entry *>(growTable(nullptr, 0, capacity * sizeof(Entry)));
  if (!table) reportNoTableMemory();
  std::span<Entry> old = std::exchange(entries_, {table, capacity});
  for (const Entry &entry : old) {
    if (entry.key != 0) entryFor(entry.key) = entry;
  }
  freeTable(old.data(), old.size_bytes());
}

void AddressMap::release() {
  freeTable(entries_.data(), entries_.size_bytes());
  *this = {};
}

}  // namespace tenure
