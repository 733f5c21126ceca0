// Writes a program in the gc dialect. Many of its objects stay in one function and are stored to
// through several names, which is where escape analysis and forwarding can go wrong.

#include "absl/functional/function_ref.h"
#include "absl/strings/str_join.h"
#include "fuzz/programs/programs.h"
#include "fuzz/support/code_writer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace tenure::fuzz {
namespace {

constexpr std::string_view kPrelude = R"(!Any = !gc.ref<none>
!Pair = !gc.record<Pair {n: i64, any: !Any}>
!Slots = !gc.array<? x !Any>
!Box = !gc.box<!Slots>
!Option = !gc.variant<Option {None, Some(!Any)}>
!Value = !gc.variant<Value {Nil, Int(i64), Small(i8, i32, i16), Both(!Any, !Any), Held(!Pair),
                            View(!Box), Nested(i8, !Option)}>
!Node = !gc.record<Node {n: i64, any: !Any, pair: !Pair, two: !gc.array<2 x !Any>, box: !Box,
                         value: !Value}>

func.func private @fuzz_print(i64)
func.func private @tenure_collect()
gc.layout !Slots = 5
gc.static private @static : !Node = {n = 7, any = @static, value = {Small = [1, -2, 3]}}
gc.global private @root : !Any
gc.global private @pair : !Pair = {n = 3, any = @static}
gc.global private @value : !Value = {Nested = [5, {Some = [@static]}]}
gc.global private @fuel : i64

func.func private @allocate() attributes {garbageCollector = "tenure", no_inline} {
  %node = gc.new !Node
  %any = gc.cast %node : !gc.ref<!Node> to !Any
  gc.keep_alive %any : !Any
  func.call @tenure_collect() : () -> ()
  return
}

func.func private @hash(%any: !Any, %depth: i64) -> i64 attributes {garbageCollector = "tenure", no_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %is_null = gc.is_null %any : !Any
  %is_last = arith.cmpi eq, %depth, %zero : i64
  %stops = arith.ori %is_null, %is_last : i1
  %is_immediate = gc.is_immediate %any : !Any
  cf.cond_br %stops, ^end(%zero : i64), ^value
^value:
  %integer = gc.untag %any : !Any
  cf.cond_br %is_immediate, ^end(%integer : i64), ^object
^object:
  %node = gc.cast %any : !Any to !gc.ref<!Node>
  %less = arith.subi %depth, %one : i64
  %at_n = gc.field %node[n] : !gc.ref<!Node>
  %n = gc.load %at_n : !gc.ref<i64>
  %at_any = gc.field %node[any] : !gc.ref<!Node>
  %first = gc.load %at_any : !gc.ref<!Any>
  %a = func.call @hash(%first, %less) : (!Any, i64) -> i64
  %pair = gc.field %node[pair] : !gc.ref<!Node>
  %at_second = gc.field %pair[any] : !gc.ref<!Pair>
  %second = gc.load %at_second : !gc.ref<!Any>
  %b = func.call @hash(%second, %less) : (!Any, i64) -> i64
  %prime = arith.constant 31 : i64
  %scaled = arith.muli %a, %prime : i64
  %both = arith.xori %scaled, %b : i64
  %all = arith.addi %both, %n : i64
  cf.br ^end(%all : i64)
^end(%hash: i64):
  return %hash : i64
}

func.func @fuzz_start() {
  return
}

func.func @fuzz_observe() attributes {garbageCollector = "tenure"} {
  %dozen = arith.constant 12 : i64
  %fuel = gc.address_of @fuel : !gc.ptr<i64>
  gc.store %dozen to %fuel : !gc.ptr<i64>
  %root = gc.address_of @root : !gc.ptr<!Any>
  %any = gc.load %root : !gc.ptr<!Any>
  %depth = arith.constant 4 : i64
  %hash = func.call @hash(%any, %depth) : (!Any, i64) -> i64
  func.call @fuzz_print(%hash) : (i64) -> ()
  return
})";

// A value's kind is its type. No reference but an !Any is null, and no array or box is empty.
using Type = std::string;
const Type kInt = "i64", kAny = "!Any", kPair = "!Pair", kBox = "!Box";
const Type kValue = "!Value", kOption = "!Option";
const Type kNode = "!gc.ref<!Node>", kSlots = "!gc.ref<!Slots>";

Type refTo(const Type &type) { return "!gc.ref<" + type + ">"; }
Type ptrTo(const Type &type) { return "!gc.ptr<" + type + ">"; }

struct Case {
  std::string name;
  std::vector<Type> payload;
};

const std::vector<Case> kOptionCases = {{"None", {}}, {"Some", {kAny}}};
const std::vector<Case> kValueCases = {
    {"Nil", {}},       {"Int", {kInt}},  {"Small", {"i8", "i32", "i16"}}, {"Both", {kAny, kAny}},
    {"Held", {kPair}}, {"View", {kBox}}, {"Nested", {"i8", kOption}}};

bool isVariant(const Type &type) { return type == kValue || type == kOption; }
bool isNarrow(const Type &type) { return type.starts_with('i') && type != kInt; }

const std::vector<Case> &casesOf(const Type &variant) {
  return variant == kValue ? kValueCases : kOptionCases;
}

// "(a, b)", or nothing for an empty list.
std::string inParentheses(const std::vector<Name> &names) {
  return names.empty() ? "" : "(" + absl::StrJoin(names, ", ") + ")";
}

struct Place {
  Name name;
  Type type;
};

class DialectWriter : CodeWriter {
 public:
  using CodeWriter::CodeWriter;

  Program write() {
    line(kPrelude);
    observer(kOption);
    observer(kValue);
    for (int64_t left = choices.between(1, 3); left != 0; --left) {
      functions_.push_back({fresh("@f"), anyType(), {anyType(), anyType()}});
    }
    for (int64_t left = choices.between(0, 2); left != 0; --left) {
      // A product is stored, so it is no interior pointer.
      Type product = choices.pick({kInt, kAny, kPair, kValue});
      generators_.push_back({fresh("@g"), product, {anyType(), anyType()}});
    }
    function({"@fuzz_body", kInt});
    for (const Signature &each : generators_) generator(each);
    for (const Signature &each : functions_) function(each);
    return {take()};
  }

 private:
  struct Signature {
    Name name;
    Type result;
    std::vector<Type> parameters;
  };

  Type anyType() {
    return choices.pick({kInt, kNode, kAny, kPair, kBox, kSlots, refTo(kInt), refTo(kAny),
                         refTo(kPair), kValue, refTo(kValue)});
  }

  Name constant(uint64_t value) { return define("arith.constant $0 : i64", value); }
  Name below(const Name &limit) { return define("arith.remui $0, $1 : i64", get(kInt), limit); }
  Name load(const Place &place) { return define("gc.load $0 : $1", place.name, place.type); }
  Name extentOf(const Name &box) { return define("gc.box_extent $0[$1] : !Box", box, constant(0)); }
  Name lengthOf(const Name &slots) { return define("gc.length $0 : $1", slots, kSlots); }

  Name get(const Type &type) {
    Name known = choices.oneIn(4) ? "" : pool_.pick(type, choices);
    return known.empty() ? pool_.add(type, make(type)) : known;
  }

  Name make(const Type &type) {
    if (choices.oneIn(16)) {
      return define("arith.select $0, $1, $2 : $3", condition(), get(type), get(type), type);
    }
    if (type == kInt) return makeInt();
    if (isNarrow(type)) return define("arith.trunci $0 : i64 to $1", get(kInt), type);
    if (isVariant(type)) return makeVariant(type);
    if (type == refTo(kValue)) {
      return choices.flip() ? define("gc.new !Value")
                            : define("gc.field $0[value] : $1", get(kNode), kNode);
    }
    if (type == kAny) return makeAny();
    if (type == kNode) return makeNode();
    if (type == kBox) return makeBox();
    if (type == kPair) return choices.flip() ? load(place(kPair)) : define("gc.zero : !Pair");
    if (type == kSlots) {
      return define("gc.new !Slots, $0", choices.flip() ? define("arith.addi $0, $1 : i64",
                                                                 below(constant(9)), constant(1))
                                                        : constant(choices.between(1, 4)));
    }
    return makeMember(type == refTo(kInt) ? kInt : type == refTo(kAny) ? kAny : kPair);
  }

  Name makeInt() {
    switch (choices.below(8)) {
      case 1:
      case 2:
        return load(place(kInt));
      case 3:
        return define("arith.$0 $1, $2 : i64", choices.word({"addi", "muli"}), get(kInt),
                      get(kInt));
      case 4:
        return define("arith.extui $0 : i1 to i64", condition());
      case 5:
        return define("gc.word $0 : $1 -> i64", get(kSlots), kSlots);
      case 6:
        return define("gc.case_index $0 : !Value", get(kValue));
      default:
        return constant(choices.below(100));
    }
  }

  Name makeAny() {
    switch (choices.below(6)) {
      case 0:
        return define("gc.null : !Any");
      case 1:
        return define("gc.tag $0 : !Any", get(kInt));
      case 2:
      case 3:
        return load(place(kAny));
      default:
        return define("gc.cast $0 : $1 to !Any", get(kNode), kNode);
    }
  }

  Name makeNode() {
    if (choices.oneIn(8)) return define("gc.address_of @static : $0", kNode);
    if (choices.oneIn(3)) {
      Name any = get(kAny);
      Name isPlain = define("arith.ori $0, $1 : i1", define("gc.is_null $0 : !Any", any),
                            define("gc.is_immediate $0 : !Any", any));
      return define("arith.select $0, $1, $2 : $3", isPlain, get(kNode),
                    define("gc.cast $0 : !Any to $1", any, kNode), kNode);
    }
    Name node = define("gc.new !Node");
    line("gc.store $0 to $1 : !gc.ref<i64>", get(kInt), define("gc.field $0[n] : $1", node, kNode));
    return node;
  }

  Name makeVariant(const Type &type) {
    if (choices.oneIn(8)) return define("gc.zero : $0", type);
    if (type == kValue && choices.oneIn(4)) return load(place(kValue));
    return makeCase(type, choices.among(casesOf(type)));
  }

  Name makeCase(const Type &type, const Case &chosen, bool isFresh = false) {
    std::vector<Name> payload;
    payload.reserve(chosen.payload.size());
    for (const Type &each : chosen.payload) payload.push_back(isFresh ? make(each) : get(each));
    return define("gc.make $0$1 : $2", chosen.name, inParentheses(payload), type);
  }

  Name makeBox() {
    switch (choices.below(5)) {
      case 0: {
        // Its base is inside the object.
        Name two = define("gc.field $0[two] : $1", get(kNode), kNode);
        Name first = define("gc.element $0[$1] : !gc.ref<!gc.array<2 x !Any>>", two, constant(0));
        return define("gc.embox $0[$1] : !gc.ref<!Any>", first, constant(2));
      }
      case 4:
        return define("gc.embox $0 : $1", get(kSlots), kSlots);
      case 1: {
        // From some element back to the first.
        Name box = get(kBox), start = below(extentOf(box));
        return define("gc.slice $0[$1 : $2 : $3] : !Box", box, start,
                      define("arith.addi $0, $1 : i64", start, constant(1)),
                      define("arith.constant -1 : i64"));
      }
      case 2:
        return define("gc.rebox $0 : !gc.box<none> to !Box",
                      define("gc.rebox $0 : !Box to !gc.box<none>", get(kBox)));
      default: {
        Name kept = load({define("gc.field $0[box] : $1", get(kNode), kNode), refTo(kBox)});
        return define("arith.select $0, $1, $2 : !Box",
                      define("arith.cmpi eq, $0, $1 : i64", extentOf(kept), constant(0)), get(kBox),
                      kept);
      }
    }
  }

  // The address of an object, or of one of its members.
  Name makeMember(const Type &type) {
    uint64_t choice = choices.below(type == kPair ? 2 : type == kInt ? 3 : 6);
    std::string field = type == kPair ? "pair" : type == kInt ? "n" : "any";
    if (choice == 0) return define("gc.new $0", type);
    if (choice == 1) return define("gc.field $0[$1] : $2", get(kNode), field, kNode);
    if (choice == 2) return define("gc.field $0[$1] : !gc.ref<!Pair>", get(refTo(kPair)), field);
    if (choice == 3) {
      Name two = define("gc.field $0[two] : $1", get(kNode), kNode);
      return define("gc.element $0[$1] : !gc.ref<!gc.array<2 x !Any>>", two,
                    choices.flip() ? below(constant(2)) : constant(choices.below(2)));
    }
    Name array = get(choice == 4 ? kSlots : kBox);
    if (choice == 5) return define("gc.box_element $0[$1] : !Box", array, below(extentOf(array)));
    return define("gc.element $0[$1] : $2", array,
                  choices.flip() ? below(lengthOf(array)) : constant(0), kSlots);
  }

  // Of an i64, an !Any, a !Pair or a !Value.
  Place place(const Type &type) {
    if (!choices.oneIn(3)) return {get(refTo(type)), refTo(type)};
    if (type == kValue) {
      return {choices.flip() ? define("gc.address_of @value : !gc.ptr<!Value>")
                             : pool_.pick(ptrTo(kValue), choices),
              ptrTo(type)};
    }
    Name pair = choices.oneIn(4) ? define("gc.address_of @pair : !gc.ptr<!Pair>")
                                 : pool_.pick(ptrTo(kPair), choices);
    if (type == kPair) return {pair, ptrTo(type)};
    if (type == kAny && choices.flip()) {
      return {define("gc.address_of @root : !gc.ptr<!Any>"), ptrTo(type)};
    }
    return {define("gc.field $0[$1] : !gc.ptr<!Pair>", pair, type == kInt ? "n" : "any"),
            ptrTo(type)};
  }

  Name condition() {
    switch (choices.below(5)) {
      case 4:
        return define("gc.is_case $0[$1] : !Value", get(kValue), choices.among(kValueCases).name);
      case 0:
        return define("arith.trunci $0 : i64 to i1", get(kInt));
      case 1:
        return define("gc.$0 $1 : !Any", choices.word({"is_null", "is_immediate"}), get(kAny));
      case 2: {
        Type type = choices.pick({kSlots, kNode});
        Name object = type == kNode ? define("gc.new !Node") : get(type);
        return define("gc.is_instance $0 of !Node : !Any",
                      define("gc.cast $0 : $1 to !Any", object, type));
      }
      default: {
        Type type = choices.pick({kAny, kNode, refTo(kAny)});
        return define("gc.equal $0, $1 : $2", get(type), get(type), type);
      }
    }
  }

  void statements() {
    for (uint64_t left = choices.below(depth <= 2 ? 24 : 6); left != 0; --left) {
      if (!choices.empty()) statement();
    }
  }

  void statement() {
    Type held = choices.pick({kInt, kAny, kAny, kPair, kValue, kValue});
    if (!product_.empty() && choices.oneIn(4))
      return line("gc.produce $0 : $1", get(product_), product_);
    if (tries_ != 0 && choices.oneIn(8)) return throwSometimes();
    switch (choices.below(depth > 4 ? 13 : 21)) {
      case 18:
        return !isInGenerator_ && !generators_.empty() ? consume(choices.among(generators_))
                                                       : buffer();
      case 19:
        return buffer();
      case 20:
        return attempt();
      case 0:
        return line(choices.word({"func.call @allocate() : () -> ()", "gc.safepoint"}));
      case 1:
        return observe(held, load(place(held)));
      case 2:
        return call(choices.among(functions_));
      case 3:
        return bulk();
      case 4: {
        Place from = place(held), to = place(held);
        return line("gc.copy $0 to $1 : $2 to $3", from.name, to.name, from.type, to.type);
      }
      case 5: {
        Place slot = place(kAny);
        pool_.add(kAny, define("gc.exchange $0 to $1 : $2", get(kAny), slot.name, slot.type));
        return;
      }
      case 6:
        return line("gc.store $0 to $1 : !gc.ref<!Box>", get(kBox),
                    define("gc.field $0[box] : $1", get(kNode), kNode));
      case 7:
        pool_.add(held, load(place(held)));
        return;
      case 12:
        return choices.flip() ? unpack() : roundTrip(choices.among(kValueCases));
      case 16:
        return branch();
      case 17:
        return match();
      case 13:
        return loop();
      case 14:
        return pin();
      case 15:
        return block();
      default:
        Place to = place(held);
        line("gc.store $0 to $1 : $2", get(held), to.name, to.type);
    }
  }

  std::vector<Name> namePayload(const Case &chosen) {
    std::vector<Name> names(chosen.payload.size());
    for (Name &name : names) name = fresh("%part");
    return names;
  }

  void addPayload(const Case &chosen, const std::vector<Name> &names) {
    for (size_t index = 0; index < names.size(); ++index) {
      pool_.add(chosen.payload[index], names[index]);
    }
  }

  // The case is often the wrong one, which would give an empty box.
  void unpack() {
    const Case &chosen = choices.among(kValueCases);
    if (chosen.payload.empty() || chosen.payload[0] == kBox) return;
    std::vector<Name> names = namePayload(chosen);
    line("$0 = gc.unpack $1[$2] : !Value", absl::StrJoin(names, ", "), get(kValue), chosen.name);
    addPayload(chosen, names);
  }

  // The optimizer folds the gc.unpack and the reference run does not, so a fault in the packing
  // shows. The value then lives through a collection.
  void roundTrip(const Case &chosen) {
    if (chosen.payload.empty()) return;
    Name value = makeCase(kValue, chosen, /*isFresh=*/true);
    std::vector<Name> names = namePayload(chosen);
    line("$0 = gc.unpack $1[$2] : !Value", absl::StrJoin(names, ", "), value, chosen.name);
    observePayload(chosen, names);
    Place kept = place(kValue);
    line("gc.store $0 to $1 : $2", value, kept.name, kept.type);
    line("func.call @allocate() : () -> ()");
    observe(kValue, load(kept));
  }

  void observePayload(const Case &chosen, const std::vector<Name> &names) {
    for (size_t index = 0; index < names.size(); ++index) {
      observe(chosen.payload[index], names[index]);
    }
  }

  void bulk() {
    Name to = get(kSlots), from = get(kSlots), index = below(lengthOf(to));
    Name count = define("arith.minui $0, $1 : i64",
                        define("arith.subi $0, $1 : i64", lengthOf(to), index), lengthOf(from));
    Name target = define("gc.element $0[$1] : $2", to, index, kSlots);
    if (choices.flip())
      return line("gc.fill $0 to $1, $2 : !gc.ref<!Any>", get(kAny), target, count);
    line("gc.copy $0 to $1, $2 : !gc.ref<!Any> to !gc.ref<!Any>",
         define("gc.element $0[$1] : $2", from, constant(0), kSlots), target, count);
  }

  void observe(const Type &type, const Name &value) {
    if (type == kInt) return line("func.call @fuzz_print($0) : (i64) -> ()", value);
    if (isNarrow(type)) return observe(kInt, define("arith.extsi $0 : $1 to i64", value, type));
    if (isVariant(type)) {
      return line("func.call @observe$0($1) : ($2) -> ()", type.substr(1), value, type);
    }
    if (type == kAny) {
      return observe(kInt,
                     define("func.call @hash($0, $1) : (!Any, i64) -> i64", value, constant(3)));
    }
    if (type == kNode) return observe(refTo(kAny), define("gc.field $0[any] : $1", value, type));
    if (type == kSlots) return observe(kBox, define("gc.embox $0 : $1", value, type));
    if (type == kBox) {
      return observe(refTo(kAny), define("gc.box_element $0[$1] : !Box", value, constant(0)));
    }
    if (type == kPair) {
      Name copy = define("gc.new !Pair");
      line("gc.store $0 to $1 : !gc.ref<!Pair>", value, copy);
      return observe(refTo(kPair), copy);
    }
    // What is left is an address.
    std::string kind = type.substr(0, type.find('<') + 1);
    Type referent = type.substr(kind.size(), type.size() - kind.size() - 1);
    if (referent != kPair) return observe(referent, load({value, type}));
    observe(kind + "i64>", define("gc.field $0[n] : $1", value, type));
    observe(kind + "!Any>", define("gc.field $0[any] : $1", value, type));
  }

  // The function that prints a variant's case and payload.
  void observer(const Type &variant) {
    line(
        "\nfunc.func private @observe$0(%variant: $1) attributes {garbageCollector = \"tenure\"} {",
        variant.substr(1), variant);
    ++depth;
    observe(kInt, define("gc.case_index %variant : $0", variant));
    line("gc.switch %variant : $0", variant);
    for (const Case &each : casesOf(variant)) {
      std::vector<Name> names = namePayload(each);
      line("case $0$1 {", each.name, inParentheses(names));
      ++depth;
      observePayload(each, names);
      --depth;
      line("}");
    }
    line("return");
    --depth;
    line("}");
  }

  // The inside of a region, which ends by giving a value.
  void region(std::string_view terminator, const Type &type, absl::FunctionRef<void()> start) {
    Pool<Type>::Scope scope(pool_);
    ++depth;
    start();
    statements();
    line("$0 $1 : $2", terminator, get(type), type);
    --depth;
  }

  void branch() {
    Type type = anyType();
    Name result = define("scf.if $0 -> $1 {", condition(), type);
    region("scf.yield", type, [] {});
    line("} else {");
    region("scf.yield", type, [] {});
    line("}");
    pool_.add(type, result);
  }

  void match() {
    Type type = anyType(), variant = choices.pick({kValue, kValue, kOption});
    Name result = define("gc.switch $0 : $1 -> $2", get(variant), variant, type);
    const std::vector<Case> &cases = casesOf(variant);
    size_t first = choices.below(cases.size()), count = choices.between(1, 2);
    for (size_t index = first; index < first + count; ++index) {
      const Case &each = cases[index % cases.size()];
      std::vector<Name> names = namePayload(each);
      line("case $0$1 {", each.name, inParentheses(names));
      region("gc.yield", type, [&] { addPayload(each, names); });
      line("}");
    }
    if (count < cases.size()) {
      line("default {");
      region("gc.yield", type, [] {});
      line("}");
    }
    pool_.add(type, result);
  }

  void loop() {
    Type type = anyType();
    Name index = fresh("%i"), carried = fresh("%carried");
    Name result = define("scf.for $0 = $1 to $2 step $3 iter_args($4 = $5) -> $6 : i64 {", index,
                         constant(0), below(constant(4)), constant(1), carried, get(type), type);
    region("scf.yield", type, [&] {
      pool_.add(kInt, index);
      pool_.add(type, carried);
    });
    line("}");
    pool_.add(type, result);
  }

  // A generator's frame cannot hold a pin, and an exception would leave one behind.
  void pin() {
    llvm::SaveAndRestore noProduct(product_, Type());
    llvm::SaveAndRestore noThrow(tries_, 0);
    Name raw = fresh("%raw");
    Name result = define("gc.pin $0 as $1 : !gc.ref<i64> -> i64 {", get(refTo(kInt)), raw);
    region("gc.yield", kInt, [&] {
      statements();
      line("gc.store $0 to $1 : !gc.ptr<i64>", get(kInt), raw);
    });
    line("}");
    pool_.add(kInt, result);
  }

  void block() {
    Pool<Type>::Scope scope(pool_);
    Name block = define("gc.allocmem !Pair");
    pool_.add(ptrTo(kPair), define("gc.cast $0 : !gc.heap<!Pair> to !gc.ptr<!Pair>", block));
    ++depth;
    statements();
    --depth;
    line("gc.freemem $0 : !gc.heap<!Pair>", block);
  }

  // A value goes through a view of a buffer, and a copy of that.
  void buffer() {
    Type element = choices.pick({kAny, kAny, kInt});
    std::string space = choices.oneIn(4) ? "" : ", 1";
    Type whole = absl::StrCat("memref<4x", element, ", 1>");
    Type copy = absl::StrCat("memref<2x", element, space, ">");
    int64_t stride = choices.between(1, 2);
    Type view = absl::StrCat("memref<2x", element, ", strided<[", stride, "], offset: 1>, 1>");
    Name source = define("memref.alloc() : $0", whole), one = define("arith.constant 1 : index");
    Name part = define("memref.subview $0[1] [2] [$1] : $2 to $3", source, stride, whole, view);
    line("memref.store $0, $1[$2] : $3", get(element), part, one, view);
    Name target = define("memref.alloc() : $0", copy);
    interlude();
    line("memref.copy $0, $1 : $2 to $3", part, target, view, copy);
    interlude();
    pool_.add(element, define("memref.load $0[$1] : $2", target, one, copy));
    line("memref.dealloc $0 : $1", target, copy);
  }

  void interlude() {
    depth += 2;
    statements();
    depth -= 2;
  }

  void attempt() {
    Type type = anyType();
    Name result = define("gc.try -> $0 {", type), caught = fresh("%caught");
    ++tries_;
    region("gc.yield", type, [] {});
    --tries_;
    line("} catch {\n^caught($0: !Any):", caught);
    region("gc.yield", type, [&] { observe(kAny, pool_.add(kAny, caught)); });
    line("}");
    pool_.add(type, result);
  }

  void throwSometimes() {
    Name thrown = get(kAny);
    line("scf.if $0 { gc.throw $1 : !Any }", condition(), thrown);
  }

  void consume(const Signature &callee) {
    Type type = refTo("() -> " + callee.result);
    Name running =
        define("func.call $0($1, $2) : ($3) -> $4", callee.name, get(callee.parameters[0]),
               get(callee.parameters[1]), absl::StrJoin(callee.parameters, ", "), type);
    for (int64_t left = choices.between(1, 6); left != 0; --left) {
      Name hasValue = fresh("%has"), value = fresh("%value");
      line("$0, $1 = gc.resume $2 : $3 -> $4", hasValue, value, running, type, callee.result);
      observe(callee.result,
              pool_.add(callee.result, define("arith.select $0, $1, $2 : $3", hasValue, value,
                                              get(callee.result), callee.result)));
      interlude();
    }
  }

  // It has globals in the place of stack slots.
  void generator(const Signature &self) {
    Pool<Type>::Scope scope(pool_);
    line(
        "\nfunc.func private $0($1: $2, $3: $4) -> !gc.ref<() -> $5> attributes "
        "{garbageCollector = \"tenure\"} {",
        self.name, pool_.add(self.parameters[0], fresh("%p")), self.parameters[0],
        pool_.add(self.parameters[1], fresh("%p")), self.parameters[1], self.result);
    ++depth;
    pool_.add(ptrTo(kPair), define("gc.address_of @pair : !gc.ptr<!Pair>"));
    pool_.add(ptrTo(kValue), define("gc.address_of @value : !gc.ptr<!Value>"));
    isInGenerator_ = true;
    product_ = self.result;
    statements();
    line("gc.produce $0 : $1", get(product_), product_);
    product_.clear();
    for (const Pool<Type>::Entry &entry : std::vector(pool_.entries())) {
      if (!choices.oneIn(3)) observe(entry.kind, entry.name);
    }
    isInGenerator_ = false;
    line("gc.finish");
    --depth;
    line("}");
  }

  void call(const Signature &callee) {
    pool_.add(callee.result, define("func.call $0($1, $2) : ($3) -> $4", callee.name,
                                    get(callee.parameters[0]), get(callee.parameters[1]),
                                    absl::StrJoin(callee.parameters, ", "), callee.result));
  }

  void function(const Signature &self) {
    Pool<Type>::Scope scope(pool_);
    std::vector<std::string> parameters;
    parameters.reserve(self.parameters.size());
    for (const Type &type : self.parameters) {
      parameters.push_back(pool_.add(type, fresh("%p")) + ": " + type);
    }
    line("\nfunc.func $0$1($2) -> $3 attributes {garbageCollector = \"tenure\"} {",
         parameters.empty() ? "" : "private ", self.name, absl::StrJoin(parameters, ", "),
         self.result);
    ++depth;
    Name local = pool_.add(ptrTo(kPair), define("gc.alloca !Pair"));
    line("gc.store $0 to $1 : !gc.ptr<!Pair>", define("gc.zero : !Pair"), local);
    Name slot = pool_.add(ptrTo(kValue), define("gc.alloca !Value"));
    line("gc.store $0 to $1 : !gc.ptr<!Value>", define("gc.zero : !Value"), slot);
    Name tank = define("gc.address_of @fuel : !gc.ptr<i64>");
    Name fuel = define("arith.subi $0, $1 : i64", load({tank, ptrTo(kInt)}), constant(1));
    line("gc.store $0 to $1 : !gc.ptr<i64>", fuel, tank);
    line("cf.cond_br $0, ^spent, ^start",
         define("arith.cmpi slt, $0, $1 : i64", fuel, constant(0)));
    line("^spent:");
    {
      Pool<Type>::Scope spent(pool_);
      line("return $0 : $1", get(self.result), self.result);
    }
    line("^start:");
    if (parameters.empty()) {
      for (const Case &each : kValueCases) {
        if (choices.oneIn(3)) roundTrip(each);
      }
    }
    statements();
    for (const Signature &callee : functions_) {
      if (parameters.empty()) call(callee);
    }
    for (const Pool<Type>::Entry &entry : std::vector(pool_.entries())) {
      if (!choices.oneIn(3)) observe(entry.kind, entry.name);
    }
    line("return $0 : $1", get(self.result), self.result);
    --depth;
    line("}");
  }

  std::vector<Signature> functions_, generators_;
  Type product_;  // Of the generator that is being written, where it may produce.
  bool isInGenerator_ = false;
  int tries_ = 0;  // Around this point of its function.
  Pool<Type> pool_;
};

}  // namespace

Program generateDialectProgram(Choices &choices) { return DialectWriter(choices).write(); }

}  // namespace tenure::fuzz
