#include "fuzz/programs/ir_types.h"

#include "absl/strings/str_join.h"
#include "llvm/Support/MathExtras.h"

namespace tenure::fuzz {
namespace {

// A slot of type REF holds null, an immediate, or a %Node with any tag in bits 1 and 2.
constexpr std::string_view kDeclarations = R"(
%Interior = type { [0 x REF], REF }
; A number, a record, an array of each kind, and a pointer to a byte. The last four may be null.
%Node = type { i64, %Record, REF, REF, REF, %Interior }

@Node.layout = constant { ptr, [0 x %Node] } zeroinitializer, section "tenure.layout"
@Refs.layout = constant { ptr, [0 x [0 x REF]] } { ptr inttoptr (i64 1 to ptr), [0 x [0 x REF]] zeroinitializer }, section "tenure.layout"
@Records.layout = constant { ptr, [0 x [0 x %Record]] } { ptr inttoptr (i64 2 to ptr), [0 x [0 x %Record]] zeroinitializer }, section "tenure.layout"
@Bytes.layout = constant { ptr, [0 x [0 x i8]] } { ptr inttoptr (i64 3 to ptr), [0 x [0 x i8]] zeroinitializer }, section "tenure.layout"

@static = internal addrspace(1) global %Node zeroinitializer
@global.Refs = internal global [5 x REF] [REF @static, REF null, REF null, REF null, REF null]
@global.Records = internal global [5 x %Record] zeroinitializer
@local.Refs = internal thread_local global [5 x REF] zeroinitializer
@local.Records = internal thread_local global [5 x %Record] zeroinitializer
@block.Refs = internal global ptr null
@block.Records = internal global ptr null
@root = internal global REF @static
@fuel = internal global i64 0
@root.metadata = private constant i32 0
@format = private constant [8 x i8] c"%ld %f\0A\00"

declare REF @tenure.alloc(ptr, i64)
declare ptr @tenure.alloc_block(ptr, i64)
declare void @tenure.free_block(ptr)
declare i64 @tenure.length(REF)
declare ptr @tenure.layout(REF)
declare ptr @tenure.word(REF)
declare REF @tenure.tag(i64)
declare i64 @tenure.untag(REF)
declare i1 @tenure.is_immediate(REF)
declare void @tenure.keep_alive(REF)
declare void @tenure.safepoint()
declare ptr @tenure_pin(REF)
declare void @tenure_unpin(ptr)
declare void @tenure_collect()
declare void @fuzz_print(i64)
declare void @fuzz_throw_if_odd(i64)
declare void @fuzz_call_back(ptr)
declare void @fuzz_bump(REF, ptr) "tenure-native"
declare i32 @printf(ptr, ...)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define internal void @allocate() noinline gc "tenure" {
  %node = call REF @tenure.alloc(ptr @Node.layout, i64 0)
  call void @tenure.keep_alive(REF %node)
  ret void
}

define internal REF @newRefs(i64 %length) noinline gc "tenure" {
  %array = call REF @tenure.alloc(ptr @Refs.layout, i64 %length)
  ret REF %array
}

define internal void @jump(ptr %buffer) noinline gc "tenure" {
  call void @allocate()
  call void @longjmp(ptr %buffer, i32 1)
  unreachable
}

define internal i64 @hash.Any(REF %any, i64 %depth) noinline gc "tenure" {
  %is.null = icmp eq REF %any, null
  %is.immediate = call i1 @tenure.is_immediate(REF %any)
  %is.plain = or i1 %is.null, %is.immediate
  %bits = ptrtoint REF %any to i64
  br i1 %is.plain, label %plain, label %object
plain:
  ret i64 %bits
object:
  %tag = and i64 %bits, 6
  %node = call REF @llvm.ptrmask(REF %any, i64 -8)
  %number = load i64, REF %node
  %own = xor i64 %number, %tag
  %is.last = icmp eq i64 %depth, 0
  br i1 %is.last, label %shallow, label %deep
shallow:
  ret i64 %own
deep:
  %less = sub i64 %depth, 1
  %record = getelementptr %Node, REF %node, i64 0, i32 1
  %a = call i64 @hash.Record(REF %record, i64 %less)
  %at.refs = getelementptr %Node, REF %node, i64 0, i32 2
  %refs = load REF, REF %at.refs
  %b = call i64 @hash.Refs(REF %refs, i64 %less)
  %at.records = getelementptr %Node, REF %node, i64 0, i32 3
  %records = load REF, REF %at.records
  %c = call i64 @hash.Records(REF %records, i64 %less)
  %ab = add i64 %a, %b
  %abc = add i64 %ab, %c
  %scaled = mul i64 %abc, 31
  %all = add i64 %scaled, %own
  ret i64 %all
}

define internal i64 @hash.Slot(REF %slot, i64 %depth) gc "tenure" {
  %any = load REF, REF %slot
  %hash = call i64 @hash.Any(REF %any, i64 %depth)
  ret i64 %hash
}

define internal i64 @hash.Cursor(REF %cursor, i64 %depth) gc "tenure" {
  %byte = load i8, REF %cursor
  %hash = zext i8 %byte to i64
  ret i64 %hash
}
)";

// The name of an array, its element type, and the name of a pointer to one.
constexpr std::string_view kHashArray = R"(
define internal i64 @hash.$0(REF %array, i64 %depth) noinline gc "tenure" {
entry:
  %is.null = icmp eq REF %array, null
  br i1 %is.null, label %end, label %start
start:
  %length = call i64 @tenure.length(REF %array)
  %count = call i64 @llvm.umin.i64(i64 %length, i64 24)
  br label %loop
loop:
  %index = phi i64 [ 0, %start ], [ %next, %loop ]
  %hash = phi i64 [ %length, %start ], [ %sum, %loop ]
  %element = getelementptr $1, REF %array, i64 %index
  %part = call i64 @hash.$2(REF %element, i64 %depth)
  %scaled = mul i64 %hash, 33
  %sum = add i64 %scaled, %part
  %next = add i64 %index, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %end
end:
  %result = phi i64 [ 0, %entry ], [ %sum, %loop ]
  ret i64 %result
})";

Record scalar(const std::string &type, size_t size) { return {type, size, size, {{type, {}}}}; }

void appendLeaves(Record &whole, const Record &part, int index) {
  for (Leaf leaf : part.leaves) {
    leaf.path.insert(leaf.path.begin(), index);
    whole.leaves.push_back(leaf);
  }
}

Record structOf(const std::vector<Record> &fields) {
  Record record;
  int index = 0;
  for (const Record &field : fields) {
    absl::StrAppend(&record.body, index == 0 ? "{ " : ", ", field.body);
    record.size = llvm::alignTo(record.size, field.alignment) + field.size;
    record.alignment = std::max(record.alignment, field.alignment);
    appendLeaves(record, field, index++);
  }
  record.body += " }";
  record.size = llvm::alignTo(record.size, record.alignment);
  return record;
}

Record generateField(Choices &choices, int depth) {
  switch (choices.below(depth < 2 ? 10 : 7)) {
    case 3:
      return scalar("double", 8);
    case 4:
    case 5: {
      size_t size = size_t{1} << choices.below(4);
      return scalar(absl::StrCat("i", 8 * size), size);
    }
    case 6:
      return choices.flip() ? scalar("<2 x REF>", 16) : scalar("i64", 8);
    case 7:
    case 8: {
      Record element = generateField(choices, depth + 1);
      int count = static_cast<int>(choices.between(1, 3));
      Record array = {absl::Substitute("[$0 x $1]", count, element.body), count * element.size,
                      element.alignment};
      for (int index = 0; index < count; ++index) appendLeaves(array, element, index);
      return array;
    }
    case 9:
      return structOf({generateField(choices, depth + 1), generateField(choices, depth + 1)});
    default:
      return scalar("REF", 8);
  }
}

Name hashLeaf(const Leaf &leaf, CodeWriter &out) {
  Name at = out.define("getelementptr %Record, REF %record, i64 0, $0", leaf.gepIndices());
  auto hashSlot = [&](const Name &slot) {
    return out.define("call i64 @hash.Slot(REF $0, i64 %depth)", slot);
  };
  if (leaf.isReference()) return hashSlot(at);
  if (leaf.isVector()) {
    Name first = out.define("mul i64 $0, 41", hashSlot(at));
    return out.define("add i64 $0, $1", first,
                      hashSlot(out.define("getelementptr REF, REF $0, i64 1", at)));
  }
  if (leaf.type == "double" || leaf.type == "i64") return out.define("load i64, REF $0", at);
  return out.define("zext $0 $1 to i64", leaf.type, out.define("load $0, REF $1", leaf.type, at));
}

}  // namespace

std::string Leaf::gepIndices() const { return "i32 " + absl::StrJoin(path, ", i32 "); }
std::string Leaf::valueIndices() const { return absl::StrJoin(path, ", "); }

Record Record::generate(Choices &choices) {
  std::vector<Record> fields;
  for (uint64_t left = choices.below(4); left != 0; --left) {
    fields.push_back(generateField(choices, 0));
  }
  fields.insert(fields.begin() + choices.between(0, std::ssize(fields)), scalar("REF", 8));
  return structOf(fields);
}

void writePrelude(const Record &record, CodeWriter &out) {
  out.line("%Record = type $0$1", record.body, kDeclarations);
  out.line(kHashArray, "Refs", kRef, "Slot");
  out.line(kHashArray, "Records", "%Record", "Record");
  out.line(kHashArray, "Bytes", "i8", "Cursor");
  out.line("\ndefine internal i64 @hash.Record(REF %record, i64 %depth) noinline gc \"tenure\" {");
  ++out.depth;
  Name hash = "1";
  for (const Leaf &leaf : record.leaves) {
    Name scaled = out.define("mul i64 $0, 37", hash);
    hash = out.define("add i64 $0, $1", scaled, hashLeaf(leaf, out));
  }
  out.line("ret i64 $0", hash);
  --out.depth;
  out.line("}");
}

}  // namespace tenure::fuzz
