// Where a variant keeps the payloads of its cases.
//
// A variant is a struct of these fields, in this order, which all of its cases share:
//
//   references..., interior slots..., words of plain data..., tag
//
// So each field has one kind whatever the case, and the collector never reads the tag. A case
// leaves the fields that it does not use zero. Stored objects depend on this layout.

#ifndef TENURE_DIALECT_VARIANT_LAYOUT_H_
#define TENURE_DIALECT_VARIANT_LAYOUT_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "dialect/types.h"

namespace tenure::gc {

// One number, address or vector lane of a payload.
struct Scalar {
  enum class Kind : uint8_t { kReference, kInterior, kData };

  Kind kind = Kind::kData;
  unsigned bits = 0;

  // Its place in the payload: in which value, down which members of that value's lowered type, and
  // in which lane of the vector there.
  unsigned value = 0;
  llvm::SmallVector<int64_t, 2> path;
  std::optional<unsigned> lane;

  // Its place in the variant. Data that is wider than a word goes on in the next fields.
  unsigned field = 0;
  unsigned shift = 0;
};

class VariantLayout {
 public:
  // It bounds the code for one operation.
  static constexpr unsigned kMaxScalars = 1024;
  static constexpr unsigned kWordBits = 64;

  // Makes room for one more case, whose types are complete. False if it has too many scalars.
  bool addCase(llvm::ArrayRef<mlir::Type> payload);

  // Of a case that was added.
  std::vector<Scalar> place(llvm::ArrayRef<mlir::Type> payload) const;

  unsigned references() const { return references_; }

  // The references and the interior slots.
  unsigned slots() const { return references_ + interiors_; }

  // The widths in bits of the fields after the slots. The last is the tag's.
  llvm::SmallVector<unsigned> integerWidths() const;

 private:
  uint64_t cases_ = 0;
  unsigned references_ = 0;
  unsigned interiors_ = 0;
  unsigned dataBits_ = 0;
  unsigned wordBits_ = 8;  // As wide as the widest scalar, up to kWordBits.
};

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_VARIANT_LAYOUT_H_
