#include "fuzz/loop_idiom/loops.h"

#include "absl/strings/match.h"
#include "fuzz/support/code_writer.h"

namespace tenure::fuzz {
namespace {

struct Field {
  std::string_view type;
  uint64_t size;                               // With its padding.
  uint64_t referenceWords = 0;                 // A bit for each.
  std::string_view splat = "zeroinitializer";  // A constant whose bytes are all equal.
  bool hasPadding = false;

  bool isScalar() const { return !absl::StrContains("{[<", type[0]) && !hasPadding; }
};

constexpr Field kFields[] = {
    {"ptr addrspace(1)", 8, 1},
    {"i64", 8, 0, "-1"},
    {"i8", 1, 0, "7"},
    {"i16", 2, 0, "257"},
    {"i32", 4, 0, "-1"},
    {"double", 8},
    {"ptr", 8},
    {"i128", 16, 0, "-1"},
    {"{ ptr addrspace(1), i64 }", 16, 1},
    {"[3 x ptr addrspace(1)]", 24, 7},
    {"<2 x ptr addrspace(1)>", 16, 3},
    {"<4 x i32>", 16, 0, "splat (i32 -1)"},
    {"i24", 4, 0, "-1", true},
    {"{ i8, ptr addrspace(1) }", 16, 2, "zeroinitializer", true},
};

// The harness registers those after the first four.
constexpr Strategy kStrategies[] = {
    {"tenure", Strategy::kBarriers},
    {"", Strategy::kNoBarriers},
    {"tenure-checked", Strategy::kBarriers},
    {"statepoint-example", Strategy::kHasNotSaid},
    {"no-barriers", Strategy::kNoBarriers},
    {"load-barrier", Strategy::kBarriers},
    {"own-with-copy", Strategy::kBarriers, true},
    {"coreclr", Strategy::kBarriers, true},
};

class LoopWriter : CodeWriter {
 public:
  using CodeWriter::CodeWriter;

  GeneratedLoop write() {
    const Strategy &strategy = loop_.strategy = choices.among(kStrategies);
    to_ = pointerType();
    bool sharesBase = choices.oneIn(3), isDisjoint = !sharesBase && !choices.oneIn(3);
    from_ = sharesBase ? to_ : pointerType();
    std::vector<Field> fields(choices.pick({1, 1, 2, 3}));
    for (Field &field : fields) {
      field = choices.among(kFields);
      for (uint64_t word = 0; word * 8 < field.size; ++word) {
        if (field.referenceWords >> word & 1) loop_.references.insert(loop_.stride + word * 8);
      }
      loop_.stride += field.size;
      loop_.hasPadding |= field.hasPadding;
    }
    loop_.isPlainIdiom = isDisjoint && fields.size() == 1 && !loop_.hasPadding;
    if (strategy.needs == Strategy::kHasNotSaid && !loop_.references.empty())
      loop_.isPlainIdiom = false;
    if (unusually(8)) loop_.stride += choices.pick({1, 8, 16});
    loop_.arguments[0] = kMemorySize / 4;
    loop_.arguments[1] = isDisjoint ? 3 * kMemorySize / 4 : kMemorySize / 4 + nearby();
    loop_.arguments[2] = choices.between(1, 12);
    loop_.arguments[3] = choices.below(256);

    line(R"(target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128$0")",
         choices.word({"-ni:1", ""}));
    line("declare void @opaque()");
    line("define void @f($0$2 %to, $1$2 %given, i64 %count, i8 %byte)$3 {", to_, from_,
         isDisjoint ? " noalias" : "",
         strategy.name.empty() ? "" : absl::StrCat(" gc \"", strategy.name, "\""));
    line("entry:");
    ++depth;
    line("%from = getelementptr i8, $0 $1, i64 $2", from_, sharesBase ? "%to" : "%given",
         sharesBase ? nearby() : 0);
    body(fields);
    --depth;
    line("end:\n  ret void\n}");
    loop_.text = take();
    return loop_;
  }

 private:
  std::string pointerType() { return choices.word({"ptr addrspace(1)", "ptr"}); }

  // Any such choice may rightly keep the loop.
  bool unusually(uint64_t rarity) {
    bool isChosen = choices.oneIn(rarity);
    loop_.isPlainIdiom &= !isChosen;
    return isChosen;
  }

  int64_t nearby() {
    return choices.between(-3, 3) * static_cast<int64_t>(choices.flip() ? loop_.stride : 8);
  }

  void body(const std::vector<Field> &fields) {
    std::string counter = unusually(6) ? choices.word({"i32", "i8"}) : "i64";
    Name count = choices.oneIn(3)   ? absl::StrCat(choices.between(2, 12))
                 : counter == "i64" ? "%count"
                                    : define("trunc i64 %count to $0", counter);
    bool isBackwards = choices.oneIn(3);
    Name first = isBackwards ? define("sub $0 $1, 1", counter, count) : "0";
    line("br label %loop\nloop:");
    line("%i = phi $0 [ $1, %entry ], [ %next, %latch ]", counter, first);
    Name index = counter == "i64"
                     ? "%i"
                     : define("$0 $1 %i to i64", choices.word({"zext", "sext"}), counter);
    std::string element = absl::Substitute("[$0 x i8]", loop_.stride);
    Name target = define("getelementptr inbounds $0, $1 %to, i64 $2", element, to_, index);
    if (unusually(12)) index = define("mul i64 $0, $1", index, choices.pick({-1, 2, 0}));
    Name source = define("getelementptr inbounds $0, $1 %from, i64 $2", element, from_, index);
    if (unusually(12)) {
      line("br i1 $0, label %$1, label %writes\nwrites:",
           define("icmp eq $0 %i, $1", counter, choices.below(4)), choices.word({"latch", "end"}));
    }
    writes(fields, target, source);
    line("br label %latch\nlatch:");
    line("%next = add nsw $0 %i, $1", counter, isBackwards ? -1 : 1);
    line("br i1 $0, label %loop, label %end", define("icmp $0 $1 %next, $2",
                                                     choices.flip() ? "ne"
                                                     : isBackwards  ? "sgt"
                                                                    : "slt",
                                                     counter, isBackwards ? "-1" : count));
  }

  // Field by field. The stores may follow all the loads, and come in the reverse order.
  void writes(const std::vector<Field> &fields, const Name &target, const Name &source) {
    uint64_t style = choices.below(7), offset = 0;
    bool isAtomic = unusually(4), loadsFirst = choices.flip();
    std::vector<std::string> stores;
    for (const Field &field : fields) {
      if (unusually(16)) style = choices.below(7);
      if (unusually(16)) isAtomic = !isAtomic;
      Name to = define("getelementptr inbounds i8, $0 $1, i64 $2", to_, target, offset);
      Name from = define("getelementptr inbounds i8, $0 $1, i64 $2", from_, source,
                         unusually(16) ? choices.below(loop_.stride) : offset);
      offset += field.size;
      stores.push_back(write(field, style, isAtomic && field.isScalar(), to, from));
      if (!loadsFirst) line("$0", stores.back());
      if (unusually(12)) disturb(target, source);
    }
    if (choices.flip()) std::ranges::reverse(stores);
    for (const std::string &store : stores) {
      if (loadsFirst) line("$0", store);
    }
  }

  // Each side shows the field's type in its address, in a tag or not at all, whatever the other
  // does.
  std::string intrinsic(const Field &field, const Name &to, const Name &from) {
    bool isFill = choices.oneIn(4), isShown = false;
    auto side = [&](const std::string &type, const Name &address) {
      std::string shown(field.type), tag;
      switch (choices.below(5)) {
        case 0:
          isShown |= field.referenceWords != 0;
          break;
        case 1:
          tag = absl::StrCat(" elementtype(", field.type, ")");
          isShown = true;
          [[fallthrough]];
        case 2:
          shown = absl::Substitute("[$0 x i8]", field.size);
          break;
        case 3:
          shown = choices.word({"i64", "{ i64, i64 }", "double"});
          break;
        default:
          // Only a side that the other one contradicts may lie.
          shown = isShown && unusually(1) ? "{ ptr addrspace(1), [2 x i64] }" : "i8";
      }
      return type + tag + " " + define("getelementptr $0, $1 $2, i64 0", shown, type, address);
    };
    std::string target = side(to_, to), source = isFill ? "i8 0" : side(from_, from);
    loop_.isPlainIdiom &= isShown;
    return absl::Substitute("call void @llvm.$0($1, $2, i64 $3, i1 false), !$4 !{i64 $5}",
                            isFill ? "memset" : "memmove", target, source, field.size,
                            kReferenceWords, field.referenceWords);
  }

  std::string write(const Field &field, uint64_t style, bool isAtomic, const Name &to,
                    const Name &from) {
    if (style >= 5) return intrinsic(field, to, from);
    std::string kind = isAtomic ? "atomic " : unusually(16) ? "volatile " : "";
    std::string rest = absl::StrCat(!isAtomic      ? ""
                                    : unusually(8) ? " monotonic"
                                                   : " unordered",
                                    ", align ", isAtomic && !unusually(8) ? field.size : 1);
    Name value = style < 3    ? define("load $0$1, $2 $3$4", kind, field.type, from_, from, rest)
                 : style == 3 ? Name(field.splat)
                 : field.type == "i8"                   ? "%byte"
                 : field.type[0] == 'i' && unusually(2) ? "258"
                                                        : "zeroinitializer";
    if (style < 3 && unusually(16)) {
      line("store $0 $1, $2 $3, align 1", field.type, value, to_,
           define("getelementptr i8, $0 %to, i64 -2048", to_));
    }
    return absl::Substitute("store $0$1 $2, $3 $4$5", kind, field.type, value, to_, to, rest);
  }

  // Another access, which the loop's writes must not pass.
  void disturb(const Name &target, const Name &source) {
    auto near = [&] {
      bool isTarget = choices.flip();
      const std::string &type = isTarget ? to_ : from_;
      Name base = choices.flip() ? (isTarget ? target : source) : isTarget ? "%to" : "%from";
      return type + " " + define("getelementptr i8, $0 $1, i64 $2", type, base, nearby());
    };
    if (choices.oneIn(4)) return line("call void @opaque()");
    line("store i8 $0, $1", choices.flip() ? define("load i8, $0", near()) : "%byte", near());
  }

  GeneratedLoop loop_ = {};
  std::string to_;
  std::string from_;
};

}  // namespace

GeneratedLoop generateLoop(Choices &choices) { return LoopWriter(choices).write(); }

}  // namespace tenure::fuzz
