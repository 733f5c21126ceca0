#include "fuzz/fold_idempotence/chains.h"

#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "fuzz/support/code_writer.h"

namespace tenure::fuzz {
namespace {

using Type = std::string;

constexpr std::string_view kAliases = R"(!Pair = !gc.record<Pair {x: i64, y: i64}>
!Two = !gc.array<2 x i64>
!Words = !gc.array<? x i64>
!Option = !gc.variant<Option {None, Some(!gc.ref<i64>)}>
!Only = !gc.variant<Only {It(i64)}>
!Sum = !gc.variant<Sum {Word(i64), Nil, Both(!gc.ref<i64>, i64), Inner(!Option, !Only)}>
)";

struct Case {
  std::string name;
  std::vector<Type> payload;
};

const std::map<Type, std::vector<Case>> kVariants = {
    {"!Option", {{"None", {}}, {"Some", {"!gc.ref<i64>"}}}},
    {"!Only", {{"It", {"i64"}}}},
    {"!Sum",
     {{"Word", {"i64"}},
      {"Nil", {}},
      {"Both", {"!gc.ref<i64>", "i64"}},
      {"Inner", {"!Option", "!Only"}}}}};

const Type kParameters[] = {"!gc.ref<!Pair>",
                            "!gc.ref<i64>",
                            "!gc.ref<i64>",
                            "!gc.ptr<!Two>",
                            "!gc.heap<i64>",
                            "!llvm.ptr<1>",
                            "!llvm.ptr",
                            "vector<2x!llvm.ptr<1>>",
                            "i64",
                            "vector<2xi64>",
                            "!Option",
                            "!Only",
                            "!Sum"};

bool isManaged(const Type &type) {
  return type.starts_with("!gc.ref") || absl::StrContains(type, "ptr<1>");
}
bool isVector(const Type &type) { return type.starts_with("vector"); }
bool isLlvmPointer(const Type &type) { return absl::StrContains(type, "!llvm.ptr"); }
bool isAddress(const Type &type) { return type.starts_with('!'); }

// Of a gc address.
Type referentOf(const Type &type) {
  size_t open = type.find('<') + 1;
  return type.substr(open, type.size() - open - 1);
}

Type lanesLike(const Type &model, const Type &lane) {
  return isVector(model) ? "vector<2x" + lane + ">" : lane;
}

class ChainWriter : CodeWriter {
 public:
  using CodeWriter::CodeWriter;

  std::string write() {
    std::vector<std::string> parameters, names, types;
    for (const Type &type : kParameters)
      parameters.push_back(pool_.add(type, fresh("%p")) + ": " + type);
    ++depth;
    for (int left = 60; left != 0 && !choices.empty(); --left) step();
    for (const Entry &entry : pool_.entries()) {
      names.push_back(entry.name);
      types.push_back(entry.kind);
    }
    line("return $0 : $1", absl::StrJoin(names, ", "), absl::StrJoin(types, ", "));
    return absl::Substitute("$0func.func @f($1) -> ($2) {\n$3}\n", kAliases,
                            absl::StrJoin(parameters, ", "), absl::StrJoin(types, ", "), take());
  }

 private:
  using Entry = Pool<Type>::Entry;

  // Mostly the latest value, so that chains grow long.
  void step() {
    if (choices.oneIn(8)) return line("gc.safepoint");
    if (choices.oneIn(8)) return source();
    if (choices.oneIn(8)) return make();
    Entry from = choices.oneIn(3) ? choices.among(pool_.entries()) : pool_.entries().back();
    if (from.kind == "i1") return;
    if (kVariants.contains(from.kind)) return open(from);
    if (!isLlvmPointer(from.kind) && !isAddress(from.kind)) return castNumber(from);
    if (isLlvmPointer(from.kind) && (isVector(from.kind) || !choices.oneIn(4))) {
      return choices.flip() ? gep(from) : castPointer(from);
    }
    if (isLlvmPointer(from.kind) || choices.flip()) return castAddress(from);
    choices.oneIn(3) ? test(from) : member(from);
  }

  void add(const Type &type, const std::string &operation) {
    pool_.add(type, define("$0", operation));
  }

  void source() {
    switch (choices.below(5)) {
      case 0:
        return add("!gc.ref<!Pair>", "gc.new !Pair");
      case 1:
        return add("!gc.ref<!Words>", absl::StrCat("gc.new !Words, ", index()));
      case 2:
        return add("!gc.ref<none>", "gc.null : !gc.ref<none>");
      case 3:
        return add("!gc.ref<none>", absl::Substitute("gc.tag $0 : !gc.ref<none>", index()));
      default:
        add("!gc.ptr<!Pair>", "gc.alloca !Pair");
    }
  }

  Name index() {
    if (choices.oneIn(4)) return pool_.pick("i64", choices);
    return define("arith.constant $0 : i64", choices.pick({0, 0, 1, 2}));
  }

  void convert(std::string_view operation, const Entry &from, const Type &to) {
    add(to, absl::Substitute("$0 $1 : $2 to $3", operation, from.name, from.kind, to));
  }

  void castNumber(const Entry &from) {
    if (from.kind == "vector<2xi64>" || from.kind == "i64") {
      if (choices.oneIn(3))
        return convert("llvm.inttoptr", from, lanesLike(from.kind, "!llvm.ptr"));
    }
    bool isWide = from.kind == "vector<2xi64>" || from.kind == "vector<2xf64>";
    convert("llvm.bitcast", from,
            isWide ? choices.word({"vector<2xi64>", "vector<2xf64>"})
                   : choices.word({"i64", "f64", "vector<2xi32>"}));
  }

  void castPointer(const Entry &from) {
    uint64_t choice = choices.below(5);
    if (choice == 0) return convert("llvm.bitcast", from, from.kind);
    if (choice == 1) return convert("llvm.ptrtoint", from, lanesLike(from.kind, "i64"));
    convert("llvm.addrspacecast", from,
            lanesLike(from.kind, choices.word({"!llvm.ptr", "!llvm.ptr<1>", "!llvm.ptr<2>"})));
  }

  // An index in any of the ways to write one. A vector makes the result one.
  std::string gepIndex(std::vector<Type> &types, Type &result) {
    int value = choices.pick({0, 0, 0, 1, -1});
    uint64_t form = choices.below(6);
    if (form < 2) return absl::StrCat(value);
    if (form < 4) {
      types.emplace_back("i64");
      return form == 2 ? index() : define("llvm.mlir.constant($0 : i64) : i64", value);
    }
    types.emplace_back("vector<2xi64>");
    if (!isVector(result)) result = "vector<2x" + result + ">";
    if (form == 4) return define("llvm.mlir.zero : vector<2xi64>");
    return define("llvm.mlir.constant(dense<[0, $0]> : vector<2xi64>) : vector<2xi64>", value);
  }

  void gep(const Entry &from) {
    std::vector<Type> types = {from.kind};
    Type result = from.kind;
    std::string indices = gepIndex(types, result);
    uint64_t shape = choices.below(3);
    if (shape == 1) absl::StrAppend(&indices, ", ", gepIndex(types, result));
    if (shape == 2) absl::StrAppend(&indices, ", ", choices.below(2));
    constexpr const char *kElements[] = {"i64", "!llvm.array<4 x i64>", "!llvm.struct<(i64, i64)>"};
    add(result, absl::Substitute("llvm.getelementptr $0$1[$2] : ($3) -> $4, $5",
                                 choices.word({"", "inbounds "}), from.name, indices,
                                 absl::StrJoin(types, ", "), result, kElements[shape]));
  }

  void castAddress(const Entry &from) {
    if (from.kind == "!llvm.ptr<2>") return;
    Type referent = choices.word({"i64", "none", "!Pair", "!Two", "!Words"});
    if (from.kind == "!gc.ref<!Two>" && referent == "!Words") return;  // The verifier refuses it.
    Type kind = isManaged(from.kind) ? "!gc.ref<" : choices.word({"!gc.ptr<", "!gc.heap<"});
    convert("gc.cast", from,
            choices.oneIn(4) ? (isManaged(from.kind) ? "!llvm.ptr<1>" : "!llvm.ptr")
                             : kind + referent + ">");
  }

  void member(const Entry &from) {
    Type referent = referentOf(from.kind);
    Type word = isManaged(from.kind) ? "!gc.ref<i64>" : "!gc.ptr<i64>";
    if (referent == "none") return;
    if (referent != "!Words" && !from.kind.starts_with("!gc.heap") &&
        (referent == "i64" || choices.flip())) {
      add(from.kind, absl::Substitute("gc.offset $0[$1] : $2", from.name, index(), from.kind));
    } else if (referent == "!Pair") {
      add(word,
          absl::Substitute("gc.field $0[$1] : $2", from.name, choices.word({"x", "y"}), from.kind));
    } else if (referent != "i64") {
      add(word, absl::Substitute("gc.element $0[$1] : $2", from.name, index(), from.kind));
    }
  }

  void test(const Entry &from) {
    auto ask = [&](const Type &result, std::string_view operation, const std::string &more) {
      add(result, absl::Substitute("gc.$0 $1$2 : $3", operation, from.name, more, from.kind));
    };
    uint64_t choice = choices.below(from.kind.starts_with("!gc.ref") ? 6 : 2);
    if (choice == 0) ask("i1", "is_null", "");
    if (choice == 1) ask("i1", "equal", ", " + pool_.pick(from.kind, choices));
    if (choice == 2) ask("i1", "is_immediate", "");
    if (choice == 3) ask("i1", "is_instance", choices.word({" of !Pair", " of !Words"}));
    if (choice == 4) ask("i64", "untag", "");
    if (choice == 5 && (referentOf(from.kind) == "!Words" || referentOf(from.kind) == "!Two")) {
      ask("i64", "length", "");
    }
  }

  void make() {
    const auto &[type, cases] = choices.among(kVariants);
    if (choices.oneIn(6)) return add(type, "gc.zero : " + type);
    const Case &chosen = choices.among(cases);
    std::vector<Name> payload;
    payload.reserve(chosen.payload.size());
    for (const Type &each : chosen.payload) payload.push_back(pool_.pick(each, choices));
    add(type, absl::Substitute("gc.make $0 : $1", withPayload(chosen, payload), type));
  }

  static std::string withPayload(const Case &chosen, const std::vector<Name> &payload) {
    return payload.empty() ? chosen.name : chosen.name + "(" + absl::StrJoin(payload, ", ") + ")";
  }

  std::vector<Name> addPayload(const Case &chosen) {
    std::vector<Name> names;
    names.reserve(chosen.payload.size());
    for (const Type &type : chosen.payload) names.push_back(pool_.add(type, fresh("%part")));
    return names;
  }

  void open(const Entry &from) {
    const Case &chosen = choices.among(kVariants.at(from.kind));
    std::string subject = absl::Substitute("$0[$1] : $2", from.name, chosen.name, from.kind);
    uint64_t choice = choices.below(depth < 3 ? 5 : 4);
    if (choice == 0) return add("i1", "gc.is_case " + subject);
    if (choice == 1)
      return add("i64", absl::Substitute("gc.case_index $0 : $1", from.name, from.kind));
    if (choice == 4) return match(from);
    std::string results = absl::StrJoin(addPayload(chosen), ", ");
    line("$0gc.unpack $1", results.empty() ? "" : results + " = ", subject);
  }

  void match(const Entry &from) {
    Type type = choices.word({"i64", "!gc.ref<i64>", "!Option", "!Sum"});
    Name result = define("gc.switch $0 : $1 -> $2", from.name, from.kind, type);
    const std::vector<Case> &cases = kVariants.at(from.kind);
    size_t first = choices.below(cases.size()), count = 1 + choices.below(cases.size());
    for (size_t index = first; index < first + count; ++index) {
      Pool<Type>::Scope scope(pool_);
      const Case &each = cases[index % cases.size()];
      arm("case " + withPayload(each, addPayload(each)), from, type);
    }
    if (count < cases.size() || choices.oneIn(4)) arm("default", from, type);
    pool_.add(type, result);
  }

  // It allocates nothing: deleting an unused object would change the addresses of later ones.
  void arm(const std::string &label, const Entry &from, const Type &type) {
    Pool<Type>::Scope scope(pool_);
    line("$0 {", label);
    ++depth;
    for (uint64_t left = choices.below(3); left != 0; --left)
      choices.oneIn(3) ? make() : open(from);
    line("gc.yield $0 : $1", pool_.pick(type, choices), type);
    --depth;
    line("}");
  }

  Pool<Type> pool_;
};

}  // namespace

std::string generateChains(Choices &choices) { return ChainWriter(choices).write(); }

}  // namespace tenure::fuzz
