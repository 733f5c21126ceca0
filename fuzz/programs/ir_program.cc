// Control flow, calls and functions. Any function may call any other, until the fuel runs out.

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "fuzz/programs/ir_writer.h"
#include "fuzz/support/llvm_support.h"

namespace tenure::fuzz {
namespace {

constexpr std::string_view kManaged = R"(gc "tenure" personality ptr @__gxx_personality_v0)";

}  // namespace

Program generateIrProgram(Choices &choices) { return IrWriter(choices).write(); }

Program IrWriter::write() {
  for (int64_t left = choices.between(1, 4); left != 0; --left) {
    Signature signature = {fresh("@f"), choices.word({"ccc", "fastcc", "tailcc"}),
                           static_cast<Kind>(choices.below(kSlot))};
    signature.parameters.resize(choices.below(choices.oneIn(4) ? 12 : 4));
    for (Kind &kind : signature.parameters) kind = anyKind();
    // With a vector among a tailcc call's stack arguments, LLVM's caller and callee may pop
    // different amounts.
    if (signature.convention == "tailcc" && std::ranges::any_of(record_.leaves, &Leaf::isVector)) {
      std::ranges::replace(signature.parameters, kRecord, kNode);
    }
    signature.takesCopy = signature.convention != "tailcc" && choices.oneIn(4);
    signatures_.push_back(signature);
  }
  bool breaksContract = choices.oneIn(32);
  writePrelude(record_, *this);
  entryPoints();
  program_.text = take();
  function({"@fuzz_body", "ccc", kInt});
  for (const Signature &signature : signatures_) function(signature);
  if (breaksContract) function({"@faulty", "ccc", kInt});
  absl::StrReplaceAll({{kRef, "ptr addrspace(1)"}}, &program_.text);
  return program_;
}

void IrWriter::entryPoints() {
  line(R"(
define void @fuzz_start() gc "tenure" {
  %refs = call ptr @tenure.alloc_block(ptr @Refs.layout, i64 5)
  store ptr %refs, ptr @block.Refs
  %records = call ptr @tenure.alloc_block(ptr @Records.layout, i64 5)
  store ptr %records, ptr @block.Records
  ret void
}

define void @fuzz_observe() gc "tenure" {)");
  ++depth;
  label("entry");
  line("store i64 12, ptr @fuel");
  line("call void @allocate()");
  observe(kNode, define("load REF, ptr @root"));
  repeat("5", [&](const Name &index) {
    for (Kind kind : {kRefs, kRecords}) {
      Kind held = heldIn(kind);
      for (const Name &start :
           {"@global." + nameOf(kind), define("load ptr, ptr @block.$0", nameOf(kind)),
            define("call ptr @llvm.threadlocal.address(ptr @local.$0)", nameOf(kind))}) {
        Place slot = element({kind, {"ptr", start}}, index);
        observe(held, define("load $0, $1", typeOf(held), slot.operand()));
      }
    }
  });
  line("ret void");
  --depth;
  line("}");
}

void IrWriter::function(const Signature &self) {
  Pool<Kind>::Scope scope(pool_);
  bool isPublic = self.name == "@fuzz_body" || self.name == "@faulty";
  std::vector<std::string> parameters;
  parameters.reserve(self.parameters.size() + 1);
  for (Kind kind : self.parameters) {
    parameters.push_back(typeOf(kind) + " " + pool_.add(kind, fresh("%p")));
  }
  if (self.takesCopy) parameters.emplace_back("ptr byval(%Record) %copy");
  std::string head = absl::Substitute(
      "\ndefine $0$1 $2 $3($4) $5$6 {\nentry:\n", isPublic || choices.flip() ? "" : "internal ",
      self.convention, typeOf(self.result), self.name, absl::StrJoin(parameters, ", "),
      choices.word({"", "noinline ", "noinline optnone ", "optsize "}), kManaged);

  ++depth;
  block_ = "entry";
  callsSetjmp_ = false;
  frameRanges_.clear();
  for (Kind kind : {kRefs, kRecords}) {
    std::string type = absl::Substitute("[3 x $0]", elementOf(kind));
    frameRanges_.push_back({kind, {"ptr", stackSlot(type)}, "3"});
    line("call void @llvm.memset($0, i8 0, i64 $1, i1 false)", frameRanges_.back().start.operand(),
         3 * strideOf(kind));
  }
  if (self.takesCopy) frameRanges_.push_back({kRecords, {"ptr", "%copy"}, "1"});
  Name fuel = define("sub i64 $0, 1", define("load i64, ptr @fuel"));
  line("store i64 $0, ptr @fuel", fuel);
  line("br i1 $0, label %spent, label %start", define("icmp slt i64 $0, 0", fuel));
  label("spent");
  {
    Pool<Kind>::Scope spent(pool_);
    line("ret $0 $1", typeOf(self.result), get(self.result));
  }
  label("start");
  if (self.name == "@faulty") breakContract();
  statements();
  for (const Signature &callee : signatures_) {
    if (self.name == "@fuzz_body") callTo(callee);
  }
  for (const Pool<Kind>::Entry &entry : std::vector(pool_.entries())) {
    if (!choices.oneIn(3)) observe(entry.kind, entry.name);
  }
  returnFrom(self);
  --depth;
  absl::StrAppend(&program_.text, head, std::exchange(stackSlots_, ""), take(), "}\n");
}

void IrWriter::returnFrom(const Signature &self) {
  const Signature &callee = choices.among(signatures_);
  bool mayReplaceFrame =
      (callee.name == self.name ||
       (self.convention == "tailcc" && callee.convention == "tailcc")) &&
      callee.result == self.result && self.result != kRecord && !callsSetjmp_ &&
      !std::ranges::count(callee.parameters, kSlot) &&
      !((self.takesCopy || callee.takesCopy) && llvm::Triple(fuzzedPlatform().triple).isAArch64());
  Name result = mayReplaceFrame && choices.flip()
                    ? define("musttail call $0 $1 $2($3)", callee.convention, typeOf(callee.result),
                             callee.name, arguments(callee, "%copy"))
                    : get(self.result);
  line("ret $0 $1", typeOf(self.result), result);
}

Name IrWriter::stackSlot(const std::string &type, std::string_view alignment,
                         std::string_view stem) {
  Name slot = fresh(stem);
  absl::StrAppend(&stackSlots_, "  ", slot, " = alloca ", type, alignment, "\n");
  return slot;
}

void IrWriter::label(const Name &name) {
  --depth;
  line("$0:", name);
  ++depth;
  block_ = name;
}

void IrWriter::branch() {
  Kind kind = anyKind();
  Name sides[] = {fresh("then"), fresh("else")}, end = fresh("end");
  line("br i1 $0, label %$1, label %$2", condition(), sides[0], sides[1]);
  std::vector<std::string> incoming;
  for (const Name &side : sides) {
    Pool<Kind>::Scope scope(pool_);
    label(side);
    statements();
    Name value = get(kind);
    incoming.push_back(absl::Substitute("[ $0, %$1 ]", value, block_));
    line("br label %$0", end);
  }
  label(end);
  pool_.add(kind, define("phi $0 $1", typeOf(kind), absl::StrJoin(incoming, ", ")));
}

// `count` is at least one.
void IrWriter::repeat(const Name &count, absl::FunctionRef<void(const Name &index)> body) {
  Name before = block_, head = fresh("loop"), end = fresh("end");
  line("br label %$0", head);
  label(head);
  Name index = define("phi i64 [ 0, %$0 ], [ %$1.next, %$1.latch ]", before, head);
  body(index);
  line("br label %$0.latch", head);
  label(head + ".latch");
  line("%$0.next = add nuw nsw i64 $1, 1", head, index);
  line("br i1 $0, label %$1, label %$2", define("icmp ult i64 %$0.next, $1", head, count), head,
       end);
  label(end);
}

void IrWriter::loop() {
  if (loops_ == 2) return;
  Kind kind = anyKind();
  Name first = get(kind), count = define("add i64 $0, 1", indexBelow("4")), last = fresh("%last");
  Name before = block_;
  ++loops_;
  repeat(count, [&](const Name &index) {
    pool_.add(kInt, index);
    pool_.add(kind, define("phi $0 [ $1, %$2 ], [ $3, %$4.latch ]", typeOf(kind), first, before,
                           last, block_));
    statements();
    line("$0 = select i1 true, $1 $2, $1 $3", last, typeOf(kind), get(kind), first);
  });
  --loops_;
}

// A handler or a cleanup, whose phi takes a value from each call that may throw.
void IrWriter::guard() {
  Pad pad = {fresh("pad")};
  Name end = fresh("end");
  {
    Pool<Kind>::Scope scope(pool_);
    Pad *outer = std::exchange(pad_, &pad);
    statements();
    call(absl::Substitute("void @fuzz_throw_if_odd(i64 $0)", get(kInt)));
    pad_ = outer;
    line("br label %$0", end);
  }
  Pool<Kind>::Scope scope(pool_);
  label(pad.label);
  Name kept = pool_.add(kNode, define("phi REF $0", pad.incoming));
  bool isCleanup = choices.oneIn(3);
  Name thrown = define("landingpad { ptr, i32 } $0", isCleanup ? "cleanup" : "catch ptr null");
  safepoint();
  observe(kNode, kept);
  if (isCleanup) {
    line("resume { ptr, i32 } $0", thrown);
  } else {
    line("call ptr @__cxa_begin_catch(ptr $0)", define("extractvalue { ptr, i32 } $0, 0", thrown));
    line("call void @__cxa_end_catch()");
    statements();
    line("br label %$0", end);
  }
  label(end);
}

// Nothing is stored between the two returns, since that need not last.
void IrWriter::jump() {
  callsSetjmp_ = true;
  Name buffer = stackSlot("[32 x i64]"), first = fresh("first"), again = fresh("again");
  Name result = define("call i32 @_setjmp(ptr $0) returns_twice", buffer);
  line("br i1 $0, label %$1, label %$2", define("icmp eq i32 $0, 0", result), first, again);
  label(first);
  safepoint();
  line("call void @jump(ptr $0)", buffer);
  line("unreachable");
  label(again);
}

// An array of variable length on the stack, or in a block.
void IrWriter::scratchMemory() {
  Kind kind = choices.pick({kRefs, kRecords});
  Name length = define("add i64 $0, 1", indexBelow("6"));
  bool isBlock = choices.oneIn(3);
  Name saved = isBlock ? "" : define("call ptr @llvm.stacksave()");
  Name start =
      isBlock ? define("call ptr @tenure.alloc_block(ptr @$0.layout, i64 $1)", nameOf(kind), length)
              : define("alloca $0, i64 $1", elementOf(kind), length);
  if (!isBlock) {
    line("call void @llvm.memset(ptr $0, i8 0, i64 $1, i1 false)", start,
         define("mul i64 $0, $1", length, strideOf(kind)));
  }
  frameRanges_.push_back({kind, {"ptr", start}, length});
  Place slot = element(frameRanges_.back(), indexBelow(length));
  Kind held = heldIn(kind);
  line("store $0 $1, $2", typeOf(held), get(held), slot.operand());
  statements();
  pool_.add(held, define("load $0, $1", typeOf(held), slot.operand()));
  frameRanges_.pop_back();
  line(isBlock ? "call void @tenure.free_block(ptr $0)" : "call void @llvm.stackrestore(ptr $0)",
       isBlock ? start : saved);
}

// `text` is what follows the word `call`, and the callee may throw.
Name IrWriter::call(const std::string &text) {
  Name result = text.starts_with("void") ? "" : fresh("%v");
  std::string assignment = result.empty() ? "" : result + " = ";
  if (!pad_) {
    line("$0call $1", assignment, text);
    return result;
  }
  Name kept = get(kNode), next = fresh("next");
  absl::StrAppend(&pad_->incoming, pad_->incoming.empty() ? "" : ", ", "[ ", kept, ", %", block_,
                  " ]");
  line("$0invoke $1 to label %$2 unwind label %$3", assignment, text, next, pad_->label);
  label(next);
  return result;
}

// `copy` is the record to pass byval. The default is a new one.
std::string IrWriter::arguments(const Signature &callee, Name copy) {
  std::vector<std::string> arguments;
  arguments.reserve(callee.parameters.size() + 1);
  for (Kind kind : callee.parameters) arguments.push_back(typeOf(kind) + " " + get(kind));
  if (callee.takesCopy) {
    if (copy.empty()) copy = stackSlot("%Record");
    line("store %Record $0, ptr $1", get(kRecord), copy);
    arguments.push_back("ptr byval(%Record) " + copy);
  }
  return absl::StrJoin(arguments, ", ");
}

void IrWriter::callFunction() { callTo(choices.among(signatures_)); }

void IrWriter::callTo(const Signature &callee) {
  Name target = callee.name;
  if (choices.oneIn(4)) {
    Name slot = stackSlot("ptr");
    line("store ptr $0, ptr $1", target, slot);
    target = define("load volatile ptr, ptr $0", slot);
  }
  pool_.add(callee.result,
            call(absl::Substitute("$0 $1 $2($3)", callee.convention, typeOf(callee.result), target,
                                  arguments(callee))));
}

}  // namespace tenure::fuzz
