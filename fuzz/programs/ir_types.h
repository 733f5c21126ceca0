// The types of a generated program in LLVM IR, and the part of it that follows from them alone.

#ifndef TENURE_FUZZ_PROGRAMS_IR_TYPES_H_
#define TENURE_FUZZ_PROGRAMS_IR_TYPES_H_

#include <vector>

#include "fuzz/support/code_writer.h"

namespace tenure::fuzz {

// In the generator's text, this stands for `ptr addrspace(1)`.
inline constexpr std::string_view kRef = "REF";

// A field of the program's record, at any depth.
struct Leaf {
  std::string type;  // An integer, a double, a reference, or a vector of two references.
  std::vector<int> path;

  bool isReference() const { return type == kRef; }
  bool isVector() const { return type.starts_with('<'); }
  std::string gepIndices() const;
  std::string valueIndices() const;
};

// %Record, whose shape differs from one program to the next. It has at least one reference.
struct Record {
  std::string body;
  size_t size = 0;
  size_t alignment = 1;
  std::vector<Leaf> leaves;

  static Record generate(Choices &choices);
};

// Declarations, layouts and globals, and the functions that hash what a reference leads to.
void writePrelude(const Record &record, CodeWriter &out);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_IR_TYPES_H_
