// A hash table from words other than zero to words, which needs no libstdc++.

#ifndef TENURE_RUNTIME_BASE_ADDRESS_MAP_H_
#define TENURE_RUNTIME_BASE_ADDRESS_MAP_H_

#include <bit>
#include <span>

#include "runtime/base/address.h"

namespace tenure {

// A bijection. Objects are often evenly spaced, and one multiplication would cluster some spacings.
constexpr Word scramble(Word word) {
  constexpr Word kOdd = 0x9e37'79b9'7f4a'7c15;
  word *= kOdd;
  return std::rotr((word ^ word >> 32) * kOdd, 32);
}

// It probes linearly, and is at most half full. It shrinks too, since collections read all of it.
// Like a Vector, it has no destructor.
class AddressMap {
 public:
  size_t size() const { return size_; }

  // Null if the key is absent.
  Word *find(Word key) const;

  // Adds the key, with the value zero, if it is absent.
  Word &operator[](Word key);

  void erase(Word key) { eraseAll({&key, 1}); }

  // It shrinks only afterwards, since keys in the table's order would cluster the rest.
  void eraseAll(std::span<const Word> keys);

  // Call this before adding another map's keys: in their order, they would cluster in a small
  // table.
  void reserve(size_t size);

  template <typename Visit>
  void forEach(Visit &&visit) const {
    for (const Entry &entry : entries_) {
      if (entry.key != 0) visit(entry.key, entry.value);
    }
  }

  void release();

 private:
  struct Entry {
    Word key;
    Word value;
  };

  size_t wrap(size_t index) const { return index & (entries_.size() - 1); }
  size_t home(Word key) const { return wrap(scramble(key)); }
  Entry &entryFor(Word key) const;
  void remove(Word key);
  void resize(size_t capacity);

  std::span<Entry> entries_;  // A power of two of them.
  size_t size_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_ADDRESS_MAP_H_
