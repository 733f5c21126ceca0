// Writes a program in LLVM IR. Its parts are in four files: values, statements, locals and
// functions.

#ifndef TENURE_FUZZ_PROGRAMS_IR_WRITER_H_
#define TENURE_FUZZ_PROGRAMS_IR_WRITER_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "fuzz/programs/ir_types.h"
#include "fuzz/programs/programs.h"

namespace tenure::fuzz {

class IrWriter : CodeWriter {
 public:
  explicit IrWriter(Choices &choices) : CodeWriter(choices), record_(Record::generate(choices)) {}

  Program write();

 private:
  // Only kAny may be null, and no array is empty.
  enum Kind {
    kInt,
    kAny,  // What a slot holds.
    kNode,
    kRefs,
    kRecords,
    kBytes,
    kCursor,  // Points to one of a kBytes.
    kRecord,  // The aggregate itself.
    kSlot,    // Points to a slot anywhere. It may be on the stack, so no function returns one.
    kKindCount,
  };

  struct Place {
    std::string type;  // REF or ptr.
    Name name;

    std::string operand() const { return type + " " + name; }
  };

  // Slots for kRefs, and records for kRecords.
  struct Range {
    Kind kind;
    Place start;
    Name length;
  };

  struct Signature {
    std::string name;
    std::string convention;
    Kind result;
    std::vector<Kind> parameters;
    bool takesCopy;  // A last parameter, which is a record byval.
  };

  // Where the calls that are being written unwind to.
  struct Pad {
    Name label;
    std::string incoming;
  };

  // A fault only in a module with no llvm.gcroot.
  static constexpr std::string_view kBadCast = "an unknown raw pointer becomes a reference";

  static std::string nameOf(Kind kind);
  static std::string typeOf(Kind kind);
  static std::string elementOf(Kind array);
  // These two are for kRefs and kRecords.
  static Kind heldIn(Kind array) { return array == kRefs ? kAny : kRecord; }
  size_t strideOf(Kind array) const { return array == kRefs ? 8 : record_.size; }
  Kind anyKind() { return static_cast<Kind>(choices.below(kKindCount)); }

  // ir_values.cc
  Name get(Kind kind);
  Name make(Kind kind);
  Name makeInt();
  Name makeAny();
  Name makeNode();
  Name newNode();
  Name makeArray(Kind kind);
  Name makeRecord();
  Name makeSlot();
  Name fieldOrElse(Kind kind);
  Name condition();
  Name convert(const Name &integer, const std::string &type);
  Name pair();
  Name lengthOf(const Name &array);
  Name indexBelow(const Name &length);
  Name distanceAcrossSafepoint();
  Place nodeField(Kind kind);
  Range range(Kind kind);
  Place element(const Range &range, const Name &index);
  Place recordPlace();
  Place leafPlace(const Leaf &leaf);
  Place slotPlace();
  const Leaf &referenceLeaf();
  std::string access(const Place &place, std::string_view ordering);

  // ir_statements.cc
  void statements();
  void statement();
  void safepoint();
  void store();
  void initialize();
  void copyRecord();
  void copyRange();
  void copyLoop(const Range &to, const Name &toIndex, const std::optional<Range> &from,
                const Name &fromIndex, const Name &count);
  void useVector();
  void useNative();
  void observe(Kind kind, const Name &value);
  void breakContract();

  // ir_locals.cc
  void useLocal();
  void useVariable();
  void useByteSlot();
  void useRawRoot();
  void useWriteOnly();
  void useStrayPointer();
  void useStrayArray();
  void declareRoot(const Name &slot, std::string_view metadata);

  // ir_program.cc
  void label(const Name &name);
  void branch();
  void loop();
  void repeat(const Name &count, absl::FunctionRef<void(const Name &index)> body);
  void guard();
  void jump();
  void scratchMemory();
  Name call(const std::string &text);
  std::string arguments(const Signature &callee, Name copy = "");
  void callFunction();
  void callTo(const Signature &callee);
  void returnFrom(const Signature &self);
  void function(const Signature &self);
  void entryPoints();
  Name stackSlot(const std::string &type, std::string_view alignment = "",
                 std::string_view stem = "%slot");

  Record record_;
  Program program_;
  std::vector<Signature> signatures_;
  Pool<Kind> pool_;
  std::vector<Range> frameRanges_;
  std::string stackSlots_;
  bool hasGcroot_ = false;
  Name block_;
  Pad *pad_ = nullptr;
  int nesting_ = 0;
  int loops_ = 0;
  bool callsSetjmp_ = false;
};

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_IR_WRITER_H_
