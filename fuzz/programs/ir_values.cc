// Values, and the places that hold them. The first choice of each needs no other value.

#include "fuzz/programs/ir_writer.h"

namespace tenure::fuzz {

std::string IrWriter::nameOf(Kind kind) {
  constexpr const char *kNames[] = {"Int",   "Any",    "Any",    "Refs", "Records",
                                    "Bytes", "Cursor", "Record", "Slot"};
  return kNames[kind];
}

std::string IrWriter::typeOf(Kind kind) {
  return kind == kInt ? "i64" : kind == kRecord ? "%Record" : "REF";
}

std::string IrWriter::elementOf(Kind array) {
  return array == kRefs ? "REF" : array == kRecords ? "%Record" : "i8";
}

Name IrWriter::get(Kind kind) {
  Name known = choices.oneIn(4) ? "" : pool_.pick(kind, choices);
  return known.empty() ? make(kind) : known;
}

Name IrWriter::make(Kind kind) {
  if (choices.oneIn(12)) {
    return pool_.add(kind, define("select i1 $0, $1 $2, $1 $3", condition(), typeOf(kind),
                                  get(kind), get(kind)));
  }
  switch (kind) {
    case kInt:
      return pool_.add(kind, makeInt());
    case kAny:
      return pool_.add(kind, makeAny());
    case kNode:
      return pool_.add(kind, makeNode());
    case kRecord:
      return pool_.add(kind, makeRecord());
    case kSlot:
      return pool_.add(kind, makeSlot());
    case kCursor: {
      if (choices.oneIn(3)) return pool_.add(kind, fieldOrElse(kind));
      Name bytes = get(kBytes);
      return pool_.add(
          kind, define("getelementptr i8, REF $0, i64 $1", bytes, indexBelow(lengthOf(bytes))));
    }
    default:
      return pool_.add(kind, choices.oneIn(3) ? fieldOrElse(kind) : makeArray(kind));
  }
}

Name IrWriter::makeInt() {
  switch (choices.below(10)) {
    case 1:
    case 2:
      return define("$0 i64 $1, $2", choices.word({"add", "mul", "xor"}), get(kInt), get(kInt));
    case 3:
      return define("load i64, REF $0", get(kNode));
    case 4:
      return define("zext i8 $0 to i64", define("load i8, REF $0", get(kCursor)));
    case 5:
      return define("zext i1 $0 to i64", condition());
    case 6:
      return distanceAcrossSafepoint();
    case 7:
      return define("ptrtoint ptr $0 to i64", define("call ptr @tenure.word(REF $0)",
                                                     get(choices.pick({kRefs, kRecords, kBytes}))));
    case 8:
      return define("call i64 @tenure.untag(REF $0)",
                    define("call REF @tenure.tag(i64 $0)", get(kInt)));
    default:
      return absl::StrCat(choices.below(200));
  }
}

// It reads through a pointer that was past the end, or far outside, while the object moved.
Name IrWriter::distanceAcrossSafepoint() {
  Name bytes = get(kBytes), length = lengthOf(bytes);
  Name distance = choices.flip() ? define("shl i64 $0, 12", indexBelow("1000")) : length;
  Name far = define("getelementptr i8, REF $0, i64 $1", bytes, distance);
  safepoint();
  Name back = define("getelementptr i8, REF $0, i64 $1", far,
                     define("sub i64 $0, $1", indexBelow(length), distance));
  pool_.add(kCursor, back);
  return define("sub i64 $0, $1", define("ptrtoint REF $0 to i64", back),
                define("ptrtoint REF $0 to i64", bytes));
}

Name IrWriter::makeAny() {
  switch (choices.below(10)) {
    case 0:
      return "null";
    case 1:
      return define("call REF @tenure.tag(i64 $0)", get(kInt));
    case 2:
      return define("inttoptr i64 $0 to REF", define("or i64 $0, 1", get(kInt)));
    case 3:
      return define("getelementptr i8, REF $0, i64 $1", get(kNode), choices.pick({2, 4, 6}));
    case 4:
      return define("extractvalue %Record $0, $1", get(kRecord), referenceLeaf().valueIndices());
    case 5:
    case 6: {
      bool isAtomic = choices.oneIn(4);
      return define("load $0REF, $1", isAtomic ? "atomic " : choices.word({"", "", "volatile "}),
                    access(slotPlace(), isAtomic ? choices.word({"unordered", "acquire"}) : ""));
    }
    default:
      return get(kNode);
  }
}

Name IrWriter::makeNode() {
  switch (choices.below(8)) {
    case 1:
      return choices.flip() ? "@static" : define("load REF, ptr @root");
    case 2:
    case 3: {
      Name any = get(kAny);
      Name isPlain = define("or i1 $0, $1", define("icmp eq REF $0, null", any),
                            define("call i1 @tenure.is_immediate(REF $0)", any));
      Name tagged = define("select i1 $0, REF $1, REF $2", isPlain, get(kNode), any);
      return define("call REF @llvm.ptrmask(REF $0, i64 -8)", tagged);
    }
    default:
      return newNode();
  }
}

Name IrWriter::newNode() {
  Name node = define("call REF @tenure.alloc(ptr @Node.layout, i64 0)");
  line("store i64 $0, REF $1", get(kInt), node);
  return node;
}

Name IrWriter::makeArray(Kind kind) {
  Name length = choices.flip() ? define("add i64 $0, 1", indexBelow("40"))
                               : absl::StrCat(choices.between(1, 12));
  // Around the sizes at which an object is no longer known to be young, or is born old.
  if (kind == kRefs && loops_ == 0 && !program_.hasLargeObject && choices.oneIn(16)) {
    length = absl::StrCat(choices.pick({1020, 2046, 32760}) + choices.below(12));
    program_.hasLargeObject = true;
  }
  Name layout = absl::StrCat("@", nameOf(kind), ".layout");
  if (choices.oneIn(6)) layout = define("call ptr @tenure.layout(REF $0)", get(kind));
  return define("call REF @tenure.alloc(ptr $0, i64 $1)", layout, length);
}

Name IrWriter::makeRecord() {
  uint64_t choice = choices.below(5);
  if (choice == 0) return "zeroinitializer";
  if (choice <= 2) return define("load %Record, $0", recordPlace().operand());
  const Leaf &leaf = choices.among(record_.leaves);
  Name value = leaf.isReference() ? get(kAny)
               : leaf.isVector()  ? pair()
                                  : convert(get(kInt), leaf.type);
  return define("insertvalue %Record $0, $1 $2, $3", get(kRecord), leaf.type, value,
                leaf.valueIndices());
}

Name IrWriter::makeSlot() {
  switch (choices.below(4)) {
    case 0:
      return "addrspacecast (ptr @global.Refs to REF)";
    case 1:
      return define("addrspacecast ptr $0 to REF", frameRanges_[0].start.name);
    case 2:
      return define("getelementptr %Node, REF $0, i64 0, i32 1, $1", get(kNode),
                    referenceLeaf().gepIndices());
    default: {
      Name array = get(kRefs);
      return element({kRefs, {"REF", array}}, indexBelow(lengthOf(array))).name;
    }
  }
}

Name IrWriter::fieldOrElse(Kind kind) {
  Name field = define("load REF, $0", nodeField(kind).operand());
  return define("select i1 $0, REF $1, REF $2", define("icmp eq REF $0, null", field), get(kind),
                field);
}

Name IrWriter::condition() {
  switch (choices.below(4)) {
    case 0:
      return define("trunc i64 $0 to i1", get(kInt));
    case 1:
      return define("icmp ult i64 $0, $1", get(kInt), get(kInt));
    case 2:
      return define("call i1 @tenure.is_immediate(REF $0)", get(kAny));
    default: {
      Kind kind = choices.pick({kAny, kNode, kRefs, kCursor});
      return define("icmp eq REF $0, $1", get(kind), get(kind));
    }
  }
}

Name IrWriter::convert(const Name &integer, const std::string &type) {
  if (type == "i64") return integer;
  return define("$0 i64 $1 to $2", type == "double" ? "sitofp" : "trunc", integer, type);
}

Name IrWriter::pair() {
  Name half = define("insertelement <2 x REF> poison, REF $0, i32 0", get(kAny));
  return define("insertelement <2 x REF> $0, REF $1, i32 1", half, get(kAny));
}

Name IrWriter::lengthOf(const Name &array) {
  return define("call i64 @tenure.length(REF $0)", array);
}

Name IrWriter::indexBelow(const Name &length) {
  return choices.oneIn(4) ? "0" : define("urem i64 $0, $1", get(kInt), length);
}

IrWriter::Place IrWriter::nodeField(Kind kind) {
  std::string path = kind == kRecord   ? "1"
                     : kind == kCursor ? "5, i32 1"
                                       : absl::StrCat(2 + kind - kRefs);
  return {"REF", define("getelementptr %Node, REF $0, i64 0, i32 $1", get(kNode), path)};
}

IrWriter::Range IrWriter::range(Kind kind) {
  switch (choices.below(9)) {
    case 0:
      return {kind, {"ptr", "@global." + nameOf(kind)}, "5"};
    case 1:
      return {kind,
              {"ptr", define("call ptr @llvm.threadlocal.address(ptr @local.$0)", nameOf(kind))},
              "5"};
    case 2:
      return {kind, {"ptr", define("load ptr, ptr @block.$0", nameOf(kind))}, "5"};
    case 3:
    case 4: {
      std::vector<Range> fitting;
      std::copy_if(frameRanges_.rbegin(), frameRanges_.rend(), std::back_inserter(fitting),
                   [&](const Range &each) { return each.kind == kind; });
      return choices.among(fitting);
    }
    default: {
      Name array = get(kind);
      return {kind, {"REF", array}, lengthOf(array)};
    }
  }
}

IrWriter::Place IrWriter::element(const Range &range, const Name &index) {
  return {range.start.type, define("getelementptr inbounds $0, $1, i64 $2", elementOf(range.kind),
                                   range.start.operand(), index)};
}

IrWriter::Place IrWriter::recordPlace() {
  if (choices.oneIn(3)) return nodeField(kRecord);
  Range records = range(kRecords);
  return element(records, indexBelow(records.length));
}

IrWriter::Place IrWriter::leafPlace(const Leaf &leaf) {
  Place record = recordPlace();
  return {record.type,
          define("getelementptr %Record, $0, i64 0, $1", record.operand(), leaf.gepIndices())};
}

IrWriter::Place IrWriter::slotPlace() {
  uint64_t choice = choices.below(5);
  if (choice == 4) return {"REF", get(kSlot)};
  if (choice >= 2) return leafPlace(referenceLeaf());
  Range slots = range(kRefs);
  return element(slots, indexBelow(slots.length));
}

const Leaf &IrWriter::referenceLeaf() {
  size_t index = choices.below(record_.leaves.size());
  while (!record_.leaves[index].isReference()) index = (index + 1) % record_.leaves.size();
  return record_.leaves[index];
}

std::string IrWriter::access(const Place &place, std::string_view ordering) {
  return absl::StrCat(place.operand(), ordering.empty() ? "" : " ", ordering, ", align 8");
}

}  // namespace tenure::fuzz
