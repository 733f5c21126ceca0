// Reading stack tables. collector/abi.h has the format.

#ifndef TENURE_RUNTIME_ROOTS_FRAME_TABLE_H_
#define TENURE_RUNTIME_ROOTS_FRAME_TABLE_H_

#include <cstdint>
#include <span>

#include "runtime/base/address.h"

namespace tenure {

// A cursor in a table. A frame offset is a count of words from the frame pointer.
//
// A table is checked once, when it is indexed, so that walking a stack pays nothing for that.
template <bool kChecks>
class BasicTableReader {
 public:
  explicit BasicTableReader(const uint8_t *position, const uint8_t *end = nullptr)
      : position_(position), end_(end) {}

  const uint8_t *position() const { return position_; }

  // Whether a number ran past the end, or was too long. All later ones are then zero.
  bool hasFailed() const { return kChecks && hasFailed_; }

  uint64_t number() {
    unsigned bits;
    return leb128(bits);
  }

  int64_t frameOffset() {
    unsigned bits;
    uint64_t value = leb128(bits);
    unsigned spare = bits < 64 ? 64 - bits : 0;
    return static_cast<int64_t>(value << spare) >> spare;
  }

  // Calls visit(kind, offset, stride, count) for each area of a function.
  template <typename Visit>
  void readAreas(Visit &&visit) {
    for (uint64_t left = number(); left != 0 && !hasFailed(); --left) {
      uint64_t kind = number();
      int64_t first = frameOffset();
      uint64_t stride = number();
      visit(kind, first, stride, number());
    }
  }

  // Calls visitRun(offset, count) and visitDerived(offset, baseOffset) for the roots of a site.
  template <typename VisitRun, typename VisitDerived>
  void readRoots(VisitRun &&visitRun, VisitDerived &&visitDerived) {
    uint64_t head = number();
    for (uint64_t left = head >> 1; left != 0 && !hasFailed(); --left) {
      int64_t first = frameOffset();
      visitRun(first, number());
    }
    for (uint64_t left = head & 1 ? number() : 0; left != 0 && !hasFailed(); --left) {
      int64_t derived = frameOffset();
      visitDerived(derived, frameOffset());
    }
  }

 private:
  uint64_t leb128(unsigned &bits) {
    uint64_t value = 0;
    uint8_t byte;
    bits = 0;
    do {
      if (kChecks && (hasFailed_ || position_ == end_ || bits >= 64)) {
        hasFailed_ = true;
        bits = 64;
        return 0;
      }
      byte = *position_++;
      value |= static_cast<uint64_t>(byte & 0x7f) << bits;
      bits += 7;
    } while (byte & 0x80);
    return value;
  }

  const uint8_t *position_;
  const uint8_t *end_;
  bool hasFailed_ = false;
};

using TableReader = BasicTableReader<false>;

struct CallSite {
  Word returnAddress;
  const uint8_t *areas;  // For TableReader::readAreas.
  const uint8_t *roots;  // For TableReader::readRoots.
};

enum class TableStatus { kSound, kDamaged, kUnknownArea };

// Finds call sites by return address.
class FrameIndex {
 public:
  [[nodiscard]] TableStatus add(std::span<const uint8_t> table);
  const CallSite *find(Word returnAddress) const;
  void release();

 private:
  CallSite &bucketFor(Word returnAddress) const;
  void insert(const CallSite &site);

  // Open addressing, at most half full.
  CallSite *buckets_ = nullptr;
  size_t capacity_ = 0;
  size_t size_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_ROOTS_FRAME_TABLE_H_
