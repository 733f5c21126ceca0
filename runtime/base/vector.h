// A growable array that needs no libstdc++.

#ifndef TENURE_RUNTIME_BASE_VECTOR_H_
#define TENURE_RUNTIME_BASE_VECTOR_H_

#include <cstddef>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include "runtime/base/assertions.h"
#include "runtime/base/fatal.h"
#include "runtime/base/table_memory.h"

namespace tenure {

// Where a Vector's elements lie, unless it says otherwise.
struct TableMemory {
  static void *grow(void *table, size_t size, size_t newSize) {
    return growTable(table, size, newSize);
  }
  static void free(void *table, size_t size) { freeTable(table, size); }
};

// It has no destructor, so that the runtime's globals outlive every exit handler and thread. An
// owner that does die calls release().
template <typename T, typename Memory = TableMemory>
class Vector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  constexpr Vector() = default;
  Vector(const Vector &) = delete;
  Vector &operator=(const Vector &) = delete;

  T *begin() const { return begin_; }
  T *end() const { return end_; }
  size_t size() const { return end_ - begin_; }
  size_t capacity() const { return limit_ - begin_; }
  bool empty() const { return begin_ == end_; }
  T &operator[](size_t index) const {
    TENURE_ASSERT(index < size());
    return begin_[index];
  }
  T &back() const { return end_[-1]; }

  void push(T value) {
    if (end_ == limit_) [[unlikely]] {
      grow();
    }
    *end_++ = value;
  }
  T pop() {
    TENURE_ASSERT(!empty());
    return *--end_;
  }

  void reserve(size_t count) {
    while (capacity() < count) grow();
  }

  // Fills the hole with the last element.
  void removeUnordered(T *position) {
    TENURE_ASSERT(position >= begin_ && position < end_);
    *position = *--end_;
  }
  void truncate(T *newEnd) { end_ = newEnd; }
  void clear() { end_ = begin_; }

  void release() {
    Memory::free(static_cast<void *>(begin_), bytesFor(limit_ - begin_));
    begin_ = end_ = limit_ = nullptr;
  }

  void swap(Vector &other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
  static size_t bytesFor(size_t count) { return count * sizeof(T); }

  [[gnu::noinline]] void grow() {
    size_t count = size();
    size_t before = capacity(), after = before < 16 ? 32 : 2 * before;
    void *grown = Memory::grow(static_cast<void *>(begin_), bytesFor(before), bytesFor(after));
    if (!grown) reportNoTableMemory();
    begin_ = static_cast<T *>(grown);
    end_ = begin_ + count;
    limit_ = begin_ + after;
  }

  T *begin_ = nullptr;
  T *end_ = nullptr;
  T *limit_ = nullptr;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_VECTOR_H_
