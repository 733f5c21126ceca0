// Containers for managed C++23. docs/cpp.md is the guide.

#ifndef TENURE_CONTAINERS_H_
#define TENURE_CONTAINERS_H_

#include <compare>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

#include "tenure.h"

namespace tenure {

namespace detail {

// A copy would share the elements, but not the size. The heap needs these to be trivial.
class NotCopied {
 public:
  NotCopied() = default;

 private:
  NotCopied(const NotCopied &) = default;
  NotCopied &operator=(const NotCopied &) = default;
};

}  // namespace detail

// Each of these three may be a variable, a member of a heap object, or an object of its own. Zeroed
// memory is an empty one. `self` is deduced, so that it may be in the heap.

// A growable array. As with std::vector, growth leaves earlier references to elements behind.
template <typename T>
class Vector : detail::NotCopied {
  static_assert(std::is_trivially_copyable_v<T>, "the collector moves objects as bytes");

 public:
  size_t size(this const auto &self) { return self.size_; }
  bool empty(this const auto &self) { return self.size_ == 0; }
  size_t capacity(this const auto &self) { return self.data_ ? TENURE_LENGTH(self.data_) : 0; }

  Ref<T> begin(this const auto &self) { return self.data_; }
  Ref<T> end(this const auto &self) { return self.data_ + self.size_; }
  TENURE_STATIC T &operator[](this const auto &self, size_t index) { return self.data_[index]; }
  TENURE_STATIC T &back(this const auto &self) { return self.data_[self.size_ - 1]; }

  void reserve(this auto &self, size_t count) {
    if (count > self.capacity()) self.data_ = TENURE_RESIZE(self.data_, count);
  }

  void push_back(this auto &self, T value) {
    if (self.size_ == self.capacity()) self.reserve(self.size_ < 2 ? 4 : 2 * self.size_);
    store(self.data_ + self.size_++, value);
  }

  // New elements are zeroed.
  void resize(this auto &self, size_t count) {
    if (count > self.capacity()) self.reserve(count < 2 * self.size_ ? 2 * self.size_ : count);
    if (count < self.size_)
      __builtin_memset(self.data_ + count, 0, (self.size_ - count) * sizeof(T));
    self.size_ = count;
  }
  void pop_back(this auto &self) { self.resize(self.size_ - 1); }
  void clear(this auto &self) { self.resize(0); }

 private:
  Ref<T> data_ = nullptr;
  size_t size_ = 0;
};

// An immutable string. Copies share its characters, which a null character follows.
class String {
 public:
  TENURE_GC String() = default;
  TENURE_GC String(std::string_view text) : String(join(text.data(), text.size(), "", 0)) {}
  TENURE_GC String(const std::string &text) : String(std::string_view(text)) {}
  TENURE_GC String(const char *text) : String(std::string_view(text)) {}
  TENURE_GC String(Ref<const char> text, size_t size) : String(join(text, size, "", 0)) {}

  // These two copy one out of the heap, and into it.
  template <typename InHeap>
    requires std::is_same_v<std::remove_const_t<InHeap>, TENURE_STATIC String>
  String(InHeap &other) : characters_(other.characters_) {}
  template <std::same_as<TENURE_STATIC String> InHeap>
  InHeap &operator=(this InHeap &self, String other) {
    self.characters_ = other.characters_;
    return self;
  }

  size_t size(this const auto &self) {
    return self.characters_ ? TENURE_LENGTH(self.characters_) - 1 : 0;
  }
  bool empty(this const auto &self) { return self.size() == 0; }
  Ref<const char> c_str(this const auto &self) {
    return self.characters_ ? self.characters_ : Ref<const char>("");
  }
  Ref<const char> begin(this const auto &self) { return self.c_str(); }
  Ref<const char> end(this const auto &self) { return self.c_str() + self.size(); }
  char operator[](this const auto &self, size_t index) { return self.c_str()[index]; }

  // It stops at the end.
  String substr(this const auto &self, size_t first, size_t count = SIZE_MAX) {
    size_t size = self.size(), start = first < size ? first : size;
    return {self.c_str() + start, count < size - start ? count : size - start};
  }

  std::string str(this const auto &self) {
    std::string copy(self.size(), 0);
    __builtin_memcpy(copy.data(), self.c_str(), copy.size());
    return copy;
  }

  TENURE_GC friend String operator+(String left, String right) {
    return join(left.c_str(), left.size(), right.c_str(), right.size());
  }
  TENURE_GC friend std::strong_ordering operator<=>(String left, String right) {
    size_t shared = left.size() < right.size() ? left.size() : right.size();
    int order = __builtin_memcmp(left.c_str(), right.c_str(), shared);
    return order != 0 ? order <=> 0 : left.size() <=> right.size();
  }
  TENURE_GC friend bool operator==(String left, String right) {
    return left.size() == right.size() && std::is_eq(left <=> right);
  }

 private:
  TENURE_GC static String join(Ref<const char> first, size_t size, Ref<const char> second,
                               size_t more) {
    Ref<char> characters = TENURE_NEW_ARRAY(char, size + more + 1);
    __builtin_memcpy(characters, first, size);
    __builtin_memcpy(characters + size, second, more);
    String made;
    made.characters_ = characters;
    return made;
  }

  Ref<const char> characters_ = nullptr;
};

// std::hash, but a reference's object may still move.
template <typename T>
struct Hash : std::hash<T> {};

template <typename T>
struct Hash<Ref<T>> {
  size_t operator()(Ref<T> object) const { return tenure_hash((TenureRef)object); }
};

template <>
struct Hash<String> {
  TENURE_GC size_t operator()(String text) const {
    uint64_t hash = 0xcbf29ce484222325;  // FNV-1a.
    for (char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash;
  }
};

// A hash map, with linear probing. Adding or erasing a key leaves earlier references to values
// behind.
template <typename Key, typename Value, typename Hasher = Hash<Key>>
class HashMap : detail::NotCopied {
  static_assert(std::is_trivially_copyable_v<Key> && std::is_trivially_copyable_v<Value>,
                "the collector moves objects as bytes");

 public:
  size_t size(this const auto &self) { return self.size_; }
  bool empty(this const auto &self) { return self.size_ == 0; }
  bool contains(this const auto &self, Key key) { return self.find(key) != nullptr; }

  // Null if the key is not there.
  Ref<Value> find(this const auto &self, Key key) {
    if (self.size_ == 0) return nullptr;
    Ref<Entry> entry = self.entries_ + search(self.entries_, hashOf(key), key);
    return entry->hash != 0 ? &entry->value : nullptr;
  }

  // A new key's value is zeroed.
  TENURE_STATIC Value &operator[](this auto &self, Key key) {
    if (Ref<Value> found = self.find(key)) return *found;
    size_t capacity = self.entries_ ? TENURE_LENGTH(self.entries_) : 0;
    if (4 * ++self.size_ > 3 * capacity) self.entries_ = grown(self.entries_, capacity);
    uint64_t hash = hashOf(key);
    Ref<Entry> entry = self.entries_ + search(self.entries_, hash, key);
    entry->hash = hash;
    store(&entry->key, key);
    return entry->value;
  }

  void insert_or_assign(this auto &self, Key key, Value value) { store(&self[key], value); }

  // Returns whether the key was there.
  bool erase(this auto &self, Key key) {
    if (!self.contains(key)) return false;
    Ref<Entry> entries = self.entries_;
    size_t mask = TENURE_LENGTH(entries) - 1, hole = search(entries, hashOf(key), key);
    // Each later entry of the run moves back, unless that would put it before its own place.
    for (size_t next = (hole + 1) & mask; entries[next].hash != 0; next = (next + 1) & mask) {
      if (((next - entries[next].hash) & mask) < ((next - hole) & mask)) continue;
      TENURE_COPY(entries + hole, entries + next, 1);
      hole = next;
    }
    __builtin_memset(entries + hole, 0, sizeof(Entry));
    --self.size_;
    return true;
  }

  void clear(this auto &self) {
    self.entries_ = nullptr;
    self.size_ = 0;
  }

  // Calls visit(key, value) with copies, in no order. That must not add or erase keys.
  void for_each(this const auto &self, auto visit) {
    Ref<Entry> entries = self.entries_;
    for (long at = entries ? TENURE_LENGTH(entries) : 0; at-- > 0;) {
      if (entries[at].hash != 0) visit(load(&entries[at].key), load(&entries[at].value));
    }
  }

 private:
  struct Entry {
    uint64_t hash;  // Zero if it is free.
    Key key;
    Value value;
  };

  // Mixed, since std::hash may be the identity.
  static uint64_t hashOf(Key key) {
    uint64_t hash = Hasher()(key) * uint64_t{0x9e3779b97f4a7c15};
    return (hash ^ hash >> 32) | uint64_t{1} << 63;
  }

  // The key's entry, or the free one where it would go.
  static size_t search(Ref<Entry> entries, uint64_t hash, Key key) {
    size_t mask = TENURE_LENGTH(entries) - 1, at = hash & mask;
    while (entries[at].hash != 0 && !(entries[at].hash == hash && load(&entries[at].key) == key))
      at = (at + 1) & mask;
    return at;
  }

  static Ref<Entry> grown(Ref<Entry> entries, size_t capacity) {
    size_t mask = capacity == 0 ? 7 : 2 * capacity - 1;
    Ref<Entry> larger = TENURE_NEW_ARRAY(Entry, mask + 1);
    for (size_t from = 0; from < capacity; ++from) {
      if (entries[from].hash == 0) continue;
      size_t at = entries[from].hash & mask;
      while (larger[at].hash != 0) at = (at + 1) & mask;
      TENURE_COPY(larger + at, entries + from, 1);
    }
    return larger;
  }

  Ref<Entry> entries_ = nullptr;  // A power of two of them.
  size_t size_ = 0;
};

}  // namespace tenure

#endif  // TENURE_CONTAINERS_H_
