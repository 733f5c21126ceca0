// Statements that write memory, collect or print.

#include "fuzz/programs/ir_writer.h"

namespace tenure::fuzz {

void IrWriter::statements() {
  ++nesting_;
  for (uint64_t left = choices.below(nesting_ == 1 ? 24 : 6); left != 0; --left) statement();
  --nesting_;
}

void IrWriter::statement() {
  constexpr void (IrWriter::*kStatements[])() = {
      &IrWriter::store,        &IrWriter::store,        &IrWriter::store,
      &IrWriter::store,        &IrWriter::initialize,   &IrWriter::safepoint,
      &IrWriter::safepoint,    &IrWriter::copyRecord,   &IrWriter::copyRange,
      &IrWriter::useVector,    &IrWriter::useLocal,     &IrWriter::useLocal,
      &IrWriter::useNative,    &IrWriter::callFunction, &IrWriter::callFunction,
      &IrWriter::branch,       &IrWriter::loop,         &IrWriter::guard,
      &IrWriter::scratchMemory};
  constexpr size_t kNestingCount = 4;
  if (choices.empty()) return;
  if (choices.oneIn(48)) return jump();
  if (choices.oneIn(5)) {
    Kind kind = anyKind();
    Name value = get(kind);
    if (choices.flip()) observe(kind, value);
    return;
  }
  (this->*kStatements[choices.below(std::size(kStatements) -
                                    (nesting_ > 3 ? kNestingCount : 0))])();
}

void IrWriter::safepoint() {
  line("call void $0", choices.word({"@allocate()", "@allocate()", "@tenure_collect()",
                                     "@tenure.safepoint()", "@fuzz_call_back(ptr @allocate)"}));
}

void IrWriter::store() {
  switch (choices.below(12)) {
    case 0: {
      Kind kind = choices.pick({kRefs, kRecords, kBytes, kCursor});
      return line("store REF $0, $1", get(kind), nodeField(kind).operand());
    }
    case 1:
      return line("store %Record $0, $1", get(kRecord), recordPlace().operand());
    case 2: {
      const Leaf &leaf = choices.among(record_.leaves);
      if (leaf.isReference()) break;
      return line("store $0 $1, $2", leaf.type,
                  leaf.isVector() ? pair() : convert(get(kInt), leaf.type),
                  leafPlace(leaf).operand());
    }
    case 3:
      return line("store i8 $0, REF $1", convert(get(kInt), "i8"), get(kCursor));
    case 4:
      return line("store REF $0, ptr @root", get(kNode));
    case 5:
      pool_.add(kAny,
                define("atomicrmw xchg $0, REF $1 seq_cst", slotPlace().operand(), get(kAny)));
      return;
    case 6: {
      Place slot = slotPlace();
      Name expected = choices.flip() ? get(kAny) : define("load REF, $0", slot.operand());
      Name result =
          define("cmpxchg $0, REF $1, REF $2 seq_cst seq_cst", slot.operand(), expected, get(kAny));
      if (choices.flip()) safepoint();
      pool_.add(kAny, define("extractvalue { REF, i1 } $0, 0", result));
      return;
    }
    default:
      break;
  }
  // The place comes first, so that it is live while the value is allocated.
  Place slot = slotPlace();
  bool isAtomic = choices.oneIn(6);
  line("store $0REF $1, $2", isAtomic ? "atomic " : "", get(kAny),
       access(slot, isAtomic ? choices.word({"unordered", "release"}) : ""));
}

// As a constructor fills a field from a call, during which its new object may become old.
void IrWriter::initialize() {
  Name length = define("add i64 $0, 1", indexBelow("8"));
  Name node = define("call REF @tenure.alloc(ptr @Node.layout, i64 0)");
  Name field = define("getelementptr %Node, REF $0, i64 0, i32 2", node);
  if (choices.flip()) statement();
  line("store REF $0, REF $1", define("call REF @newRefs(i64 $0)", length), field);
  safepoint();
  pool_.add(kNode, node);
  observe(kRefs, define("load volatile REF, REF $0", field));
}

// As C assigns a struct: at once, or through a temporary.
void IrWriter::copyRecord() {
  Place to = recordPlace(), from = recordPlace();
  auto copy = [&](std::string_view how, const Place &target, const Place &source) {
    line("call void @llvm.$0($1, $2, i64 $3, i1 false)", how, target.operand(), source.operand(),
         record_.size);
  };
  if (choices.flip()) return copy("memmove", to, from);
  Place temporary = {"ptr", stackSlot("%Record")};
  bool hasLifetime = choices.flip();
  if (hasLifetime) line("call void @llvm.lifetime.start(i64 -1, $0)", temporary.operand());
  copy("memcpy", temporary, from);
  safepoint();
  copy("memcpy", to, temporary);
  if (hasLifetime) line("call void @llvm.lifetime.end(i64 -1, $0)", temporary.operand());
}

void IrWriter::copyRange() {
  Kind kind = choices.pick({kRefs, kRecords});
  Range to = range(kind), from = choices.oneIn(4) ? to : range(kind);
  Name toIndex = indexBelow(to.length), fromIndex = indexBelow(from.length);
  Name count = define("call i64 @llvm.umin.i64(i64 $0, i64 $1)",
                      define("sub i64 $0, $1", to.length, toIndex),
                      define("sub i64 $0, $1", from.length, fromIndex));
  uint64_t choice = choices.below(6);
  if (choice >= 3) {
    return copyLoop(to, toIndex, choice == 3 ? std::nullopt : std::optional(from), fromIndex,
                    count);
  }
  Name size = define("mul i64 $0, $1", count, strideOf(kind));
  Place target = element(to, toIndex), source = element(from, fromIndex);
  if (choice == 0) {
    line("call void @llvm.memmove($0, $1, i64 $2, i1 false)", target.operand(), source.operand(),
         size);
  } else if (choice == 1) {
    line("call void @llvm.memset($0, i8 0, i64 $1, i1 false)", target.operand(), size);
  } else {
    line(
        "call void @llvm.memmove.element.unordered.atomic($0 align 8 $1, $2 align 8 $3, i64 $4, "
        "i32 8)",
        target.type, target.name, source.type, source.name, size);
  }
}

// Without `from`, it fills.
void IrWriter::copyLoop(const Range &to, const Name &toIndex, const std::optional<Range> &from,
                        const Name &fromIndex, const Name &count) {
  std::string type = elementOf(to.kind);
  Name filler = from ? "" : get(heldIn(to.kind));
  Range target = {to.kind, element(to, toIndex)};
  Range source = from ? Range{to.kind, element(*from, fromIndex)} : target;
  bool isBackwards = choices.flip();
  repeat(count, [&](Name index) {
    if (isBackwards) index = define("sub i64 $0, $1", define("sub i64 $0, 1", count), index);
    Name value = from ? define("load $0, $1", type, element(source, index).operand()) : filler;
    line("store $0 $1, $2", type, value, element(target, index).operand());
  });
}

// Vectors of references, and of pointers into objects, live across a safepoint.
void IrWriter::useVector() {
  Name values = pair(), array = get(kRefs), length = lengthOf(array);
  Name indices =
      define("insertelement <2 x i64> zeroinitializer, i64 $0, i32 1", indexBelow(length));
  Name slots = define("getelementptr REF, REF $0, <2 x i64> $1", array, indices);
  safepoint();
  Name mask = define("insertelement <2 x i1> splat (i1 true), i1 $0, i32 0", condition());
  switch (choices.below(4)) {
    case 0:
      line("call void @llvm.masked.scatter(<2 x REF> $0, <2 x REF> $1, i32 8, <2 x i1> $2)", values,
           slots, mask);
      break;
    case 1:
      values = define(
          "call <2 x REF> @llvm.masked.gather(<2 x REF> $0, i32 8, <2 x i1> $1, <2 x REF> $2)",
          slots, mask, values);
      break;
    case 2: {
      // The second lane may be past the end, and is off.
      constexpr std::string_view kFirst = "<2 x i1> <i1 true, i1 false>";
      Name old = define("call <2 x REF> @llvm.masked.load(REF $0, i32 8, $1, <2 x REF> $2)", array,
                        kFirst, values);
      line("call void @llvm.masked.store(<2 x REF> $0, REF $1, i32 8, $2)", values, array, kFirst);
      values = old;
      break;
    }
    default:
      values = define("shufflevector <2 x REF> $0, <2 x REF> $1, <2 x i32> <i32 1, i32 2>", values,
                      pair());
  }
  pool_.add(kAny, define("extractelement <2 x REF> $0, i64 $1", values, indexBelow("2")));
  pool_.add(kSlot, define("extractelement <2 x REF> $0, i32 1", slots));
}

void IrWriter::useNative() {
  switch (choices.below(6)) {
    case 0:
      return line("call void @fuzz_bump(REF $0, ptr @allocate)", get(kCursor));
    case 1: {
      Name raw = define("call ptr @tenure_pin(REF $0)", get(kCursor));
      safepoint();
      line("store i8 $0, ptr $1", convert(get(kInt), "i8"), raw);
      return line("call void @tenure_unpin(ptr $0)", raw);
    }
    case 2:
      return line("call i32 (ptr, ...) @printf(ptr @format, i64 $0, double $1)", get(kInt),
                  convert(get(kInt), "double"));
    case 3:
      pool_.add(kInt, define(R"(call i64 asm sideeffect "", "=r,0,~{memory}"(i64 $0))", get(kInt)));
      return;
    case 4: {
      // An address is good until the next safepoint.
      Name value = convert(get(kInt), "i8");
      return line("store i8 $0, ptr $1", value,
                  define("addrspacecast REF $0 to ptr", get(kCursor)));
    }
    default:
      call(absl::Substitute("void @fuzz_throw_if_odd(i64 $0)", get(kInt)));
  }
}

void IrWriter::observe(Kind kind, const Name &value) {
  if (kind == kRecord) {
    const Leaf &leaf = referenceLeaf();
    return observe(kAny, define("extractvalue %Record $0, $1", value, leaf.valueIndices()));
  }
  line("call void @fuzz_print(i64 $0)",
       kind == kInt ? value : define("call i64 @hash.$0(REF $1, i64 1)", nameOf(kind), value));
}

void IrWriter::breakContract() {
  Name node = define("call REF @tenure.alloc(ptr @Node.layout, i64 0)");
  switch (choices.below(hasGcroot_ ? 5 : 6)) {
    case 0: {
      program_.fault = "an address is used after a collection";
      Name address = define("addrspacecast REF $0 to ptr", node);
      statements();
      line("call void @tenure_collect()");
      return observe(kInt, define("load i64, ptr $0", address));
    }
    case 1: {
      program_.fault = "a reference hides in an integer during a collection";
      Name slot = stackSlot("i64");
      line("store i64 $0, ptr $1", define("ptrtoint REF $0 to i64", node), slot);
      statements();
      line("call void @allocate()");
      return observe(kNode, define("inttoptr i64 $0 to REF", define("load i64, ptr $0", slot)));
    }
    case 2:
      program_.fault = "an interior pointer is stored in an unmarked slot";
      return line("store REF $0, $1", define("getelementptr %Node, REF $0, i64 0, i32 2", node),
                  nodeField(kRefs).operand());
    case 3:
      program_.fault = "a reference is stored in a field for a number";
      return line("store REF $0, REF $1", get(kNode), node);
    case 4:
      program_.fault = "a call has an operand bundle";
      return line(R"(call void @allocate() ["deopt"(REF $0)])", node);
    default:
      program_.fault = kBadCast;
      return observe(kSlot,
                     define("addrspacecast ptr $0 to REF", define("load ptr, ptr @block.Refs")));
  }
}

}  // namespace tenure::fuzz
