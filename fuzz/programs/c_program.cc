// Writes a program in managed C, which is plain C if PLAIN is defined. The shape of its struct
// decides how clang passes, returns and copies it.
//
// The calls within one statement have no effect but to allocate, so their order does not matter.

#include "absl/strings/str_join.h"
#include "fuzz/programs/c_prelude.h"
#include "fuzz/programs/c_values.h"
#include "fuzz/programs/programs.h"
#include "fuzz/support/code_writer.h"

namespace tenure::fuzz {
namespace {

// A value's kind is the name of its type. Only an Any may be null, and no array is empty.
using Type = std::string;
using Expression = std::string;

class CWriter : CodeWriter {
 public:
  using CodeWriter::CodeWriter;

  Program write() {
    references_ = {".ref"};
    std::string before = fields("", 0), after = fields("", 0);
    std::string hash = "0";
    for (const std::string &path : references_)
      hash = absl::Substitute("($0) * 31 + hash(r$1, depth)", hash, path);
    for (const std::string &path : numbers_)
      hash = absl::Substitute("($0) * 31 + (long)r$1", hash, path);
    // Such a type changes how a whole program's roots are treated, so most programs have none.
    if (choices.oneIn(3)) {
      const CValue &value = kCValues[choices.below(std::size(kCValues))];
      bool isArray = choices.oneIn(4);
      absl::StrAppend(choices.flip() ? &before : &after, " Value value", isArray ? "[2];" : ";");
      values_ = isArray ? std::vector<std::string>{".value[0]", ".value[1]"}
                        : std::vector<std::string>{".value"};
      for (const std::string &path : values_)
        hash = absl::Substitute("($0) * 31 + hash(unpack(r$1), depth)", hash, path);
      line(kCPrelude, before + " Any ref;" + after, hash, value.type,
           absl::Substitute(kCValueFunctions, value.ofObject, value.ofNumber, value.toAny));
    } else {
      line(kCPrelude, before + " Any ref;" + after, hash, "Int", "");
    }
    hasTraceFunction_ = choices.oneIn(4);
    looseStores_ = choices.pick({0, 0, 1, 1, 8});
    line("void fuzz_start(void) { block_records = TENURE_NEW_BLOCK(Record, 3);$0 }",
         hasTraceFunction_ ? " tenure_add_roots(trace, 0);" : "");
    for (int64_t left = choices.between(1, 3); left != 0; --left) {
      Signature &each = functions_.emplace_back(Signature{fresh("f"), anyType()});
      if (each.result == "Slot") each.result = "Record";  // It may point into the frame.
      each.parameters.resize(choices.between(1, 8));
      for (Type &type : each.parameters) type = anyType();
      line("$0$1 $2($3);", choices.word({"", "static ", "__attribute__((noinline)) "}), each.result,
           each.name, absl::StrJoin(each.parameters, ", "));
    }
    function({"fuzz_body", "Int"});
    for (const Signature &each : functions_) function(each);
    return {.text = take(), .hasTraceFunction = hasTraceFunction_};
  }

 private:
  struct Signature {
    Name name;
    Type result;
    std::vector<Type> parameters;
  };

  // Few and small, so that the struct often fits in registers.
  std::string fields(const std::string &path, int nesting) {
    std::string text;
    for (int left = choices.pick({0, 1, 0, 2}); left != 0; --left) {
      Name name = fresh("m"), own = absl::StrCat(path, ".", name);
      switch (choices.below(nesting == 0 ? 8 : 5)) {
        case 0:
          references_.push_back(own);
          absl::StrAppend(&text, choices.oneIn(8) ? " _Alignas(16)" : "", " Any ", name, ";");
          break;
        case 1:
          references_.insert(references_.end(), {own + "[0]", own + "[1]"});
          absl::StrAppend(&text, " Any ", name, "[2];");
          break;
        case 5:
          references_.push_back(own + ".ref");
          absl::StrAppend(&text, " struct {", fields(own, 1), " Any ref; } ", name, ";");
          break;
        case 6:
        case 7:
          references_.push_back(own + ".pair.ref");
          numbers_.push_back(own + ".pair.n");
          absl::StrAppend(&text, " union { struct { Any ref; long n; } pair; Slot other; } ", name,
                          ";");
          break;
        default:
          numbers_.push_back(own);
          absl::StrAppend(&text, absl::Substitute(choices.word({" char $0;", " int $0;",
                                                                " long $0;", " double $0;",
                                                                " float $0;", " unsigned $0 : 7;"}),
                                                  name));
      }
    }
    return text;
  }

  Type anyType() {
    return choices.word(
        {"Int", "Node", "Any", "Record", "Record", "Slots", "Records", "Cursor", "Slot"});
  }

  Name declare(const Type &type, const Expression &value) {
    Name name = fresh("v");
    line("$0 $1 = $2;", type, name, value);
    return pool_.add(type, name);
  }

  Name get(const Type &type) {
    Name known = choices.oneIn(4) ? "" : pool_.pick(type, choices);
    return known.empty() ? declare(type, make(type)) : known;
  }

  Expression below(const Expression &limit) {
    return choices.oneIn(3) ? "0" : absl::Substitute("$0 % $1", get("Int"), limit);
  }
  Expression indexInto(const Name &array) { return below("TENURE_LENGTH(" + array + ")"); }

  Expression make(const Type &type) {
    if (choices.oneIn(12))
      return absl::Substitute("($0 ? $1 : $2)", condition(), get(type), make(type));
    if (type == "Int") return makeInt();
    if (type == "Any") return makeAny();
    if (type == "Record") return makeRecord();
    if (type == "Slot") return absl::Substitute("(Slot)&$0", slot(true));
    if (type == "Cursor" && choices.oneIn(4)) {
      return absl::Substitute(
          choices.word({"(Cursor)($1 & 1 ? outside + $1 % 9 : $0)", "(Cursor)memchr($0, *$0, 1)",
                        "(Cursor)((unsigned char *)$0 + (node(0), 0))"}),
          get("Cursor"), get("Int"));
    }
    if (choices.oneIn(3)) {
      if (type != "Node") return absl::Substitute("($0 ?: $1)", field(type), get(type));
      return absl::Substitute("($0 && !TENURE_IS_IMMEDIATE($0) ? $0 : &fixed)", get("Any"));
    }
    if (type == "Node") return absl::Substitute("node($0)", get("Int"));
    return absl::Substitute(type == "Slots"     ? "TENURE_NEW_ARRAY(Any, $0 + 1)"
                            : type == "Records" ? "TENURE_NEW_FLEXIBLE(Table, $0 + 1)"
                                                : "(TENURE_NEW_ARRAY(unsigned char, 9) + $0)",
                            below("9"));
  }

  Expression makeInt() {
    switch (choices.below(6)) {
      case 1:
        return absl::Substitute("$0 * 3 + $1->n", get("Int"), get("Node"));
      case 2:
        return "*" + get("Cursor");
      case 3:
        return absl::Substitute("$0 + $1 - ($2, $0)", get("Slots"), below("2"), "(void)node(0)");
      default:
        return absl::StrCat(choices.below(100));
    }
  }

  Expression makeValue() {
    switch (choices.below(5)) {
      case 0:
        return absl::Substitute("pack_number($0 % 100)", get("Int"));
      case 1:
        return absl::Substitute("same_value($0)", makeValue());
      case 2:
        return record(false) + choices.among(values_);
      default:
        return absl::Substitute("pack($0)", make(choices.flip() ? "Node" : "Any"));
    }
  }

  Expression makeAny() {
    if (!values_.empty() && choices.oneIn(4)) return absl::Substitute("unpack($0)", makeValue());
    switch (choices.below(8)) {
      case 7:
        return absl::Substitute("last_of($0, $1, $2)", choices.between(1, 2), get("Any"),
                                make("Node"));
      case 0:
        return "(Any)0";
      case 1:
        return absl::Substitute("TENURE_TAG(Object, $0)", get("Int"));
      case 2:
        return absl::Substitute("same($0)$1", get("Record"), choices.among(references_));
      case 3:
      case 4:
        return slot(false);
      default:
        return make("Node");
    }
  }

  Expression makeRecord() {
    switch (choices.below(5)) {
      case 0:
        return "(Record){}";
      case 1:
        return absl::Substitute("(Record){$0 = $1}", choices.among(references_), make("Any"));
      case 2:
        return absl::Substitute("same($0)", record(false));
      default:
        return record(false);
    }
  }

  Expression condition() {
    if (choices.flip()) return get("Int") + " & 1";
    Type type = choices.word({"Any", "Node", "Slot"});
    return absl::Substitute("$0 == $1", get(type), get(type));
  }

  Expression field(const Type &type) {
    return get("Node") + (type == "Slots"     ? "->slots"
                          : type == "Records" ? "->records"
                                              : "->cursor.at");
  }

  // An lvalue. If it must last, it is in the heap, a global or the frame's own array.
  Expression record(bool mustLast) {
    switch (choices.below(mustLast ? 4 : 6)) {
      case 0:
        return absl::Substitute("$0_records[$1]", choices.word({"frame", "global"}), below("3"));
      case 1:
        return get("Node") + "->record";
      case 2:
      case 3: {
        Name table = get("Records");
        return absl::Substitute("$0->items[$1]", table, indexInto(table));
      }
      case 4:
        return absl::Substitute("$0_records[$1]", choices.word({"local", "block", "sized"}),
                                below("3"));
      default:
        return get("Record");
    }
  }

  Expression slot(bool mustLast) {
    switch (choices.below(6)) {
      case 0:
        return absl::Substitute("global_slots[$0]", below("3"));
      case 1:
        return "*" + get("Slot");
      case 2: {
        Name slots = get("Slots");
        return absl::Substitute("$0[$1]", slots, indexInto(slots));
      }
      default:
        return record(mustLast) + choices.among(references_);
    }
  }

  void block(const std::string &head) {
    Pool<Type>::Scope scope(pool_);
    line("$0{", head);
    ++depth;
    statements();
    --depth;
    line("}");
  }

  void statements() {
    for (uint64_t left = choices.below(depth == 2 ? 24 : 6); left != 0; --left) {
      if (!choices.empty()) statement();
    }
  }

  void statement() {
    if (!values_.empty() && choices.oneIn(4)) {
      return line(choices.word({"$0$1 = $2;", "{ Value kept = $2; node(0); $0$1 = kept; }"}),
                  record(false), choices.among(values_), makeValue());
    }
    Type type = anyType();
    switch (choices.below(depth > 4 ? 17 : 19)) {
      case 0:
        return observe(type, get(type));
      case 1:
        return line("$0 = $1;", get(type), make(type));
      case 2:
      case 3:
        return line("$0 = $1;", record(false), make("Record"));
      case 4:
        type = choices.word({"Slots", "Records", "Cursor"});
        return line("$0 = $1;", field(type), make(type));
      case 5:
        if (numbers_.empty()) return line("set(&$0, $1);", get("Record"), record(false));
        return line("$0$1 = $2 % 100;", record(false), choices.among(numbers_), get("Int"));
      case 6:
        return bulk();
      case 7:
        return atomic();
      case 8:
        return line("{ TENURE_PIN(raw, $0); node(0); *raw += $1; }", get("Cursor"), get("Int"));
      case 9:
      case 10:
        return call(choices.among(functions_));
      case 13:
        return storeCursor();
      case 12:
        return useLocalObjects();
      case 14:
      case 15:
        return idiom();
      case 16:
        return hasTraceFunction_ ? useTraced() : idiom();
      case 17:
        block(absl::Substitute("if ($0) ", condition()));
        return block("else ");
      case 18:
        return block(absl::Substitute("for (Int $0 = $1; $0 < 3; ++$0) ", fresh("i"), below("3")));
      default:
        line("$0 = $1;", slot(false), make("Any"));
    }
  }

  // One store to an unmarked slot of the heap changes how all are traced, and would hide that the
  // compiler has missed another. So most programs have one or none.
  void storeCursor() {
    Name cursor = get("Cursor");
    line("*$0 += $1;", cursor, get("Int"));
    if (looseStores_ == 0) return line("global_cursor = $0;", cursor);
    --looseStores_;
    Name holder = get("Node");
    line(choices.word({"$0->loose = $1;", "put($0, $1);", "put_through(&$0->loose, &$1);",
                       "put_bytes(&$0->loose, &$1);", "$0->loose = span($1).at;",
                       "{ void (*volatile code)(Node, Cursor) = put; code($0, $1); }",
                       "global_cursor = $1; $0->loose = global_cursor;",
                       "{ Cursor all[2] = {0, $1}; TENURE_COPY(&$0->loose, all + 1, 1); }",
                       "__atomic_store_n(&$0->loose, $1, __ATOMIC_SEQ_CST);"}),
         holder, cursor);
    line("tenure_collect(); fuzz_print(*$0->loose);", holder);
  }

  void bulk() {
    Name to = get("Records"), from = get("Records");
    std::string count = absl::Substitute(
        "__builtin_elementwise_min(TENURE_LENGTH($0), TENURE_LENGTH($1))", to, from);
    line(choices.word({"TENURE_COPY($0->items, $1->items, $2);",
                       "for (long i = 0, n = $2; i < n; ++i) $0->items[i] = $1->items[i];",
                       "for (long i = $2 - 1; i > 0; --i) $0->items[i] = $0->items[i - 1];",
                       "__builtin_memset($0->items, 0, $3);",
                       "__builtin___memmove_chk($0->items, $1->items, $3, room);",
                       "if ($0 != $1) __builtin___memcpy_chk($0->items, $1->items, $3, room);",
                       "if ($0 != $1) __builtin___mempcpy_chk($0->items, $1->items, $3, room);",
                       "__builtin___memset_chk($0->items, 0, $3, room);",
                       "__builtin_memcpy(frame_records, $1->items, sizeof(Record));"}),
         to, from, count, count + " * sizeof(Record)");
  }

  // Each is a block of its own, which stores nothing between the two returns of a setjmp.
  void idiom() {
    switch (choices.below(10)) {
      case 9:
        return line("fuzz_print($0($1, node($2)->n));", choices.word({"peek", "borrow"}),
                    get("Cursor"), get("Int"));
      case 0:
        return line("{ $0 c = make_$0($1, $2); fuzz_print(c.code(c.env, $2)); }",
                    choices.word({"EnvFirst", "CodeFirst"}), get("Node"), get("Int"));
      case 1:
        return line("fuzz_print(pass_on($0, 2));", make("Record"));
      case 2:
        return line("{ $0 volatile sink = ($0)$1; }", choices.word({"long", "void *"}),
                    kMarkedValue);
      case 3:
        return line("{ Slot from_ten = $0 - 10; $1 fuzz_print(hash(from_ten[10], 1)); }",
                    get("Slots"),
                    choices.word({"node(0);", "long to[32]; if (!_setjmp(to)) leave(to);"}));
      case 4:
        return line("{ long to[32]; if (!_setjmp(to)) leave_pinned($0, to); }", get("Cursor"));
      case 5:
        return line("{ Any own = 0; fuzz_print(descend($0, &own, $1)); }", make("Record"),
                    choices.between(10, 40));
      case 6:
        return line("fuzz_print(copy_long($0, $1));", get("Any"), below("8"));
      default:
        line("{ Any all[] = {$0, $1, $2}; $3(all, 3, sizeof(Any), by_hash); show_all(all, 3); }",
             get("Any"), get("Node"), get("Node"), choices.word({"sort", "qsort", "sort_pointer"}));
    }
  }

  // Objects that escape analysis can take apart, merge in loops or allocate late, and others that
  // differ from those by one alias or one store.
  void useLocalObjects() {
    Name numbers[] = {get("Int"), get("Int")}, any = get("Any");
    auto number = [&] { return numbers[choices.below(2)]; };
    line("{ Pair a = pair($0, $1), b = $2, c = a;", number(), any,
         choices.word({"pair(2, 0)", "a", "pair(3, node(1))"}));
    ++depth;
    line(choices.word({"for (Int i = 0, n = $0 % 4; i < n; ++i) {", "if ($0 & 1) {", "{"}),
         number());
    for (int64_t left = choices.between(1, 5); left != 0; --left) {
      auto variable = [&] { return std::string(choices.word({"a", "b", "c"})); };
      line(choices.word({"$0 = pair($0->n + $1->n, $1->ref);", "$0 = $1;", "$0->n += $2;",
                         "$0 = $2 & 1 ? $0 : pair($2, $3);", "$0->ref = $3;", "node(0);",
                         "if ($2 & 1) { kept_pair = $0; $0 = pair(5, 0); }",
                         "if ($2 & 2) $0->half += $1->half + 1;", "fuzz_print($0 == $1);",
                         "if (kept_pair) kept_pair->n += 1;", "$0->next = $1;"}),
           variable(), variable(), number(), any);
    }
    line("}");
    line(choices.word({"fuzz_print(a->n + b->half + hash(a->ref, 0));",
                       "if ($0 & 1) show_pair(a); else fuzz_print(a->n + b->n);",
                       "if ($0 & 1) show_pair(b); fuzz_print(b->n + c->n);", "show_pair(a);"}),
         number());
    --depth;
    line("}");
  }

  // As an interpreter's stack of values, which only its trace function shows to the collector.
  void useTraced() {
    if (choices.flip()) {
      return line("if (traced_count < 4) traced[traced_count++] = tenure_hide($0);", get("Any"));
    }
    observe("Any", declare("Any", "traced_count ? (Any)tenure_reveal(traced[--traced_count]) : 0"));
  }

  void atomic() {
    Name old = declare("Any", get("Any"));
    line(choices.word(
             {"$1->shared = $3;", "$0 = $1->shared;",
              "$0 = __c11_atomic_exchange(&$1->shared, $3, __ATOMIC_SEQ_CST);",
              "$0 = __atomic_exchange_n(&$2, $3, __ATOMIC_ACQ_REL);",
              "__atomic_compare_exchange_n(&$2, &$0, $3, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);",
              "$0 = __sync_val_compare_and_swap(&$2, $0, $3);"}),
         old, get("Node"), slot(false), make("Any"));
  }

  void observe(const Type &type, const Name &value) {
    line(type == "Int"       ? "fuzz_print($0);"
         : type == "Cursor"  ? "fuzz_print(*$0);"
         : type == "Record"  ? "fuzz_print(hash_record($0, 2));"
         : type == "Records" ? "fuzz_print(hash_record($0->items[TENURE_LENGTH($0) - 1], 2));"
         : type == "Any" || type == "Node" ? "fuzz_print(hash($0, 2));"
                                           : "fuzz_print(hash(*$0, 2));",
         value);
  }

  void call(const Signature &callee) {
    std::vector<Expression> arguments;
    arguments.reserve(callee.parameters.size());
    for (const Type &type : callee.parameters)
      arguments.push_back(choices.flip() ? make(type) : get(type));
    declare(callee.result, absl::Substitute("$0($1)", callee.name, absl::StrJoin(arguments, ", ")));
  }

  void function(const Signature &self) {
    Pool<Type>::Scope scope(pool_);
    std::vector<std::string> parameters;
    parameters.reserve(self.parameters.size());
    for (const Type &type : self.parameters)
      parameters.push_back(type + " " + pool_.add(type, fresh("p")));
    line("\n$0 $1($2) {", self.result, self.name, absl::StrJoin(parameters, ", "));
    ++depth;
    line("Record frame_records[3] = {}, sized_records[$0] = {};",
         choices.word({"3", "3", "3 + (fuel & 1)"}));
    line("if (--fuel >= 0) {");
    {
      Pool<Type>::Scope live(pool_);
      ++depth;
      statements();
      for (const Signature &callee : functions_) {
        if (parameters.empty()) call(callee);
      }
      for (const Pool<Type>::Entry &entry : std::vector(pool_.entries())) {
        if (!choices.oneIn(3)) observe(entry.kind, entry.name);
      }
      line("return $0;", make(self.result));
      --depth;
    }
    line("}");
    line("return $0;", make(self.result));
    --depth;
    line("}");
  }

  std::vector<std::string> references_;  // Paths in Record.
  std::vector<std::string> numbers_;
  std::vector<std::string> values_;
  std::vector<Signature> functions_;
  Pool<Type> pool_;
  bool hasTraceFunction_ = false;
  int looseStores_ = 0;  // How many more interior pointers may go into unmarked slots of the heap.
};

}  // namespace

Program generateCProgram(Choices &choices) { return CWriter(choices).write(); }

}  // namespace tenure::fuzz
