#include "fuzz/gc_round_trip/modules.h"

#include <set>

#include "absl/strings/str_split.h"
#include "fuzz/gc_round_trip/grammar.h"
#include "fuzz/support/code_writer.h"
#include "fuzz/support/llvm_support.h"

namespace tenure::fuzz {
namespace {

std::string anyName(Choices &choices) {
  return choices.flip() ? choices.bytes(8)
                        : choices.word({"tenure", "statepoint-example", "shadow-stack", ""});
}

class LlvmWriter : CodeWriter {
 public:
  using CodeWriter::CodeWriter;

  GeneratedModule write() {
    // Patterns outside functions name their parameters so too.
    for (std::string_view pair : {"Rr", "Pp", "In", "Dx", "Cc"}) pool_.add(pair[0], {'%', pair[1]});
    emit(choices.word({"", "target datalayout = \"e-m:e-i64:64-ni:1\"",
                       "target datalayout = \"e-p1:64:64-ni:1:10-S128\"\n"
                       "target triple = \"x86_64-unknown-linux-gnu\"\nsource_filename = \"x`s\""}));
    line("$0", kDeclarations);
    emit(absl::StrCat("!llvm.module.flags = !{!12, !13}\n",
                      "!12 = !{i32 2, !\"Debug Info Version\", i32 3}\n!13 = !{i32 1, !`N, ",
                      choices.word({"i32 1", "!`S", "!{!`S, i64 -1}"}), "}"));
    module_.isRefused = choices.oneIn(32);
    if (module_.isRefused) emit(choices.among(kRefusals));
    do {
      choices.oneIn(3) ? emit(choices.among(kTopLevel)) : function();
    } while (!choices.empty());
    for (int number : assignments_) line("!3$0 = distinct !DIAssignID()", number);
    module_.text = take();
    return module_;
  }

 private:
  std::string expand(std::string_view pattern) {
    std::string text;
    for (size_t at = 0; at < pattern.size(); ++at) {
      char letter = pattern[at] == '`' ? pattern[++at] : 0;
      if (letter == 0) {
        text += pattern[at];
      } else if (letter == '#') {
        absl::StrAppend(&text, number_);
      } else if (letter == 'd') {
        absl::StrAppend(&text, subprogram_);
      } else if (letter == 'A') {
        assignments_.insert(number_);
        absl::StrAppend(&text, "3", number_);
      } else if (letter == 'S' || letter == 's') {
        std::string bytes = choices.bytes(6);
        std::erase(bytes, '\0');  // LLVM keeps some of these strings as C does.
        std::string string = quoted(bytes);
        text += letter == 'S' ? string : string.substr(1, string.size() - 2);
      } else {
        Name value = pool_.pick(letter, choices);
        text += value.empty() ? expand(choices.among(patternsFor(letter))) : value;
      }
    }
    return text;
  }

  void emit(std::string_view pattern) {
    ++number_;
    for (std::string_view part : absl::StrSplit(pattern, '\n')) {
      std::string each(part);
      bool isInstruction = !each.starts_with('#') && !each.ends_with(':');
      if (!subprogram_.empty() && isInstruction && choices.flip()) each += ", !dbg `Z";
      if (each.size() > 4 && each.substr(1, 3) == " = ") {
        pool_.add(each[0], define("$0", expand(each.substr(4))));
      } else {
        line("$0", expand(each));
      }
    }
  }

  void function() {
    std::string name = fresh("f");
    std::string collector = module_.collectors[name] = anyName(choices);
    bool isDefinition = choices.flip();
    if (isDefinition && choices.flip()) {
      emit(
          "!4`# = distinct !DISubprogram(name: `S, file: !11, line: `#, unit: !10, "
          "type: !DISubroutineType(types: !{`Y}), spFlags: DISPFlagDefinition)");
      subprogram_ = absl::StrCat("4", number_);
    }
    line("$0 $1@$2$3$4$5", isDefinition ? "define" : "declare", expand("`c`r "), name,
         expand("(`r `a%r, ptr `a%p, i64 %n, double %x, i1 zeroext %c) `v`F"),
         collector.empty() && choices.flip() ? "" : " gc " + quoted(collector),
         isDefinition ? " personality ptr @variadic" : "");
    if (!isDefinition) return;
    line("$0{", subprogram_.empty() ? "" : "!dbg !" + subprogram_ + " ");
    Pool<char>::Scope scope(pool_);
    ++depth;
    for (uint64_t left = choices.below(12); left != 0; --left) {
      if (!subprogram_.empty() && choices.flip()) emit(choices.among(kDebugRecords));
      emit(choices.among(!collector.empty() && choices.oneIn(5) ? kInstructionsThatNeedGc
                                                                : kInstructions));
    }
    emit("ret `r `R");
    subprogram_.clear();
    --depth;
    line("}");
  }

  GeneratedModule module_;
  Pool<char> pool_;
  int number_ = 100;
  std::string subprogram_;  // The number of the current function's, if it has one.
  std::set<int> assignments_;
};

}  // namespace

GeneratedModule generateLlvmModule(Choices &choices) { return LlvmWriter(choices).write(); }

// As someone would write one by hand, with nothing that only the importer adds.
GeneratedModule generateMlirModule(Choices &choices) {
  GeneratedModule module;
  CodeWriter out(choices), meaning(choices);
  struct Spellings {
    std::string mlir;
    std::string llvm;
  };
  auto anyAttribute = [&]() -> Spellings {
    std::string key = quoted("x" + choices.word({"", "-leaf", " \"\\"}));
    if (choices.flip()) return {key, key};
    std::string value = quoted(choices.word({"1", "\xff"}));
    return {absl::Substitute("[$0, $1]", key, value), key + "=" + value};
  };
  meaning.line("source_filename = \"input\"");
  for (int left = 8; left != 0 && (module.collectors.empty() || !choices.empty()); --left) {
    std::string name = out.fresh("f");
    std::string collector = module.collectors[name] = anyName(choices);
    std::string named = absl::Substitute("$0garbageCollector = $1, ",
                                         choices.word({"", "", "llvm."}), quoted(collector));
    Spellings attribute = anyAttribute();
    bool isDefinition = choices.flip();
    out.line("llvm.func @$0(%r: !llvm.ptr<1>) attributes {$1passthrough = [$2]}", name,
             collector.empty() && choices.flip() ? "" : named, attribute.mlir);
    meaning.line("$0 void @$1(ptr addrspace(1) %r) $2 gc $3", isDefinition ? "define" : "declare",
                 name, attribute.llvm, quoted(collector));
    if (!isDefinition) continue;
    out.line("{");
    meaning.line("{");
    for (uint64_t calls = choices.below(4); calls != 0; --calls) {
      const std::string &callee = choices.among(module.collectors).first;
      auto bundles = choices.pick<Spellings>(
          {{},
           {R"(["deopt"(%r : !llvm.ptr<1>)])", R"(["deopt"(ptr addrspace(1) %r)])"},
           {R"(["a \"tag\""(), "b"()])", R"(["a \22tag\22"(), "b"()])"}});
      attribute = anyAttribute();
      out.line("  llvm.call @$0(%r) $1 {passthrough = [$2]} : (!llvm.ptr<1>) -> ()", callee,
               bundles.mlir, attribute.mlir);
      meaning.line("  call void @$0(ptr addrspace(1) %r) $1 $2", callee, attribute.llvm,
                   bundles.llvm);
    }
    out.line("  llvm.return\n}");
    meaning.line("  ret void\n}");
  }
  module.text = out.take();
  module.meaning = meaning.take();
  return module;
}

}  // namespace tenure::fuzz
