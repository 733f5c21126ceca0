// Statements on stack slots, as the front ends that keep their variables in memory write them.

#include "fuzz/programs/ir_writer.h"

namespace tenure::fuzz {

void IrWriter::useLocal() {
  (this->*choices.pick({&IrWriter::useVariable, &IrWriter::useByteSlot, &IrWriter::useRawRoot,
                        &IrWriter::useRawRoot, &IrWriter::useWriteOnly, &IrWriter::useStrayPointer,
                        &IrWriter::useStrayArray}))();
}

void IrWriter::declareRoot(const Name &slot, std::string_view metadata) {
  hasGcroot_ = true;
  absl::StrAppend(&stackSlots_, "  call void @llvm.gcroot(ptr ", slot, ", ptr ", metadata, ")\n");
}

void IrWriter::useVariable() {
  Kind kind = choices.pick({kNode, kAny, kCursor, kRefs, kSlot});
  Name slot = stackSlot("REF", choices.word({"", ", align 64"}));
  if (choices.oneIn(3) && program_.fault != kBadCast) declareRoot(slot, "null");
  line("store REF $0, ptr $1", get(kind), slot);
  safepoint();
  pool_.add(kind, define("load $0REF, ptr $1", choices.word({"", "volatile "}), slot));
}

// The slot's type hides the references, and only the accesses show them.
void IrWriter::useByteSlot() {
  Kind kind = choices.pick({kNode, kAny, kCursor, kRefs, kSlot, kRecord});
  Name slot = stackSlot(absl::Substitute("[$0 x i8]", record_.size + 16), ", align 16");
  if (choices.flip()) slot = define("getelementptr i8, ptr $0, i64 16", slot);
  if (kind == kRecord && choices.flip()) {
    line("call void @llvm.memcpy(ptr $0, $1, i64 $2, i1 false)", slot, recordPlace().operand(),
         record_.size);
  } else {
    line("store $0 $1, ptr $2", typeOf(kind), get(kind), slot);
  }
  safepoint();
  Name value = define("load $0$1, ptr $2", choices.word({"", "volatile "}), typeOf(kind), slot);
  observe(kind, pool_.add(kind, value));
}

// A root of raw type pins its object, so a raw copy from before the safepoint is as good as a
// reload.
void IrWriter::useRawRoot() {
  if (program_.fault == kBadCast) return;
  bool isTagged = choices.flip();
  Name slot = stackSlot(isTagged ? "{ i64, ptr }" : "ptr");
  declareRoot(slot, isTagged || choices.flip() ? "@root.metadata" : "null");
  if (isTagged) {
    line("store i64 3, ptr $0", slot);
    slot = define("getelementptr { i64, ptr }, ptr $0, i64 0, i32 1", slot);
  }
  Name node = choices.flip() ? get(kNode) : newNode();
  line("store ptr $0, ptr $1", define("addrspacecast REF $0 to ptr", node), slot);
  Name raw = choices.flip() ? define("load ptr, ptr $0", slot) : "";
  // To the optimizer, an allocation does not read the slot.
  choices.oneIn(4) ? safepoint()
                   : line("store volatile REF $0, ptr @root",
                          define("call REF @tenure.alloc(ptr @Node.layout, i64 0)"));
  if (raw.empty()) raw = define("load ptr, ptr $0", slot);
  if (!choices.oneIn(4)) line("store ptr null, ptr $0", slot);
  observe(kNode, pool_.add(kNode, define("addrspacecast ptr $0 to REF", raw)));
}

void IrWriter::useWriteOnly() {
  std::string type = choices.word({"i64", "ptr", "double", "REF"});
  Name value = absl::StrCat(kMarkedValue);
  if (type != "i64") {
    value = absl::Substitute("$0 (i64 $1 to $2)", type == "double" ? "bitcast" : "inttoptr", value,
                             type);
  }
  line("store volatile $0 $1, ptr $2", type, value, stackSlot(type));
}

// A variable points outside its object while that moves, often in a function that calls setjmp.
void IrWriter::useStrayPointer() {
  Name slot = stackSlot("REF");
  int distance = choices.pick({-80, -8, 4096});
  line("store REF $0, ptr $1", define("getelementptr i8, REF $0, i64 $1", get(kNode), distance),
       slot);
  choices.oneIn(3) ? jump() : safepoint();
  observe(kNode,
          define("getelementptr i8, REF $0, i64 $1", define("load REF, ptr $0", slot), -distance));
}

// The same for the elements of an array, which may be copied to another. A respelling knows such a
// slot by its name, and does not let its address escape.
void IrWriter::useStrayArray() {
  int length = choices.pick({2, 8, 40}), distance = choices.pick({-80, 4096});
  auto newArray = [&] { return stackSlot(absl::Substitute("[$0 x REF]", length), "", "%strays"); };
  auto elementAt = [&](const Name &array, const Name &index) {
    return define("getelementptr [$0 x REF], ptr $1, i64 0, i64 $2", length, array, index);
  };
  Name array = newArray(), node = get(kNode);
  auto distanceAt = [&](const Name &index) { return define("mul i64 $0, $1", index, distance); };
  repeat(absl::StrCat(length), [&](const Name &index) {
    line("store REF $0, ptr $1",
         define("getelementptr i8, REF $0, i64 $1", node, distanceAt(index)),
         elementAt(array, index));
  });
  if (choices.flip()) {
    Name original = std::exchange(array, newArray());
    line("call void @llvm.memcpy(ptr $0, ptr $1, i64 $2, i1 false)", array, original, 8 * length);
  }
  safepoint();
  Name index = choices.flip() ? "1" : indexBelow(absl::StrCat(length));
  Name stray = define("load REF, ptr $0", elementAt(array, index));
  observe(kNode, define("getelementptr i8, REF $0, i64 $1", stray,
                        define("sub i64 0, $0", distanceAt(index))));
}

}  // namespace tenure::fuzz
