#include "translate/compare.h"

#include <string>

#include "gtest/gtest.h"
#include "translate/llvm_io.h"

namespace tenure {
namespace {

constexpr llvm::StringLiteral kModule = R"(
target datalayout = "e-ni:1"
%Pair = type { i64, ptr addrspace(1) }
$group = comdat any
@root = global ptr addrspace(1) null, comdat($group), !note !0 #0
declare void @g(ptr addrspace(1) "role"="object") "gc-leaf-function"
declare void @llvm.own(metadata)
define i64 @f(ptr addrspace(1) %p, i1 %which) gc "first" {
entry:
  %field = getelementptr inbounds %Pair, ptr addrspace(1) %p, i64 0, i32 1
  %three = add i64 1, 2
  %next = load atomic ptr addrspace(1), ptr addrspace(1) %field unordered, align 8, !hint !1
  call void @g(ptr addrspace(1) nonnull %next) "statepoint-id"="7" ["deopt"(i32 5)]
  call void @llvm.own(metadata !"passed")
  br i1 %which, label %left, label %merge
left:
  br label %merge
merge:
  %result = phi i64 [ %three, %entry ], [ 4, %left ]
  ret i64 %result
}
attributes #0 = { "bss-section"="zeros" }
!list = !{!1}
!0 = !{!"on a global"}
!1 = !{!{!"inner"}}

define void @located(i32 %n, i32 %m) !dbg !4 {
    #dbg_value(i32 %n, !5, !DIExpression(DW_OP_deref), !DILocation(line: 1, scope: !4))
  fence release, !ring !8, !one !10, !two !11
  ret void, !dbg !DILocation(line: 2, column: 3, scope: !4)
}
!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!12}
!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !3, emissionKind: FullDebug)
!3 = !DIFile(filename: "a.c", directory: "")
!4 = distinct !DISubprogram(name: "located", type: !DISubroutineType(types: !{}), unit: !2, spFlags: DISPFlagDefinition)
!5 = !DILocalVariable(name: "s !5", scope: !4, type: !6)
!6 = !DICompositeType(tag: DW_TAG_structure_type, elements: !{!7})
!7 = !DIDerivedType(tag: DW_TAG_member, scope: !6, baseType: null, size: 3, flags: DIFlagBitField)
!8 = distinct !{!9}
!9 = distinct !{!8}
!10 = distinct !{}
!11 = distinct !{}
!12 = !{i32 2, !"Debug Info Version", i32 3}
)";

// The differences that replacing each `from` by `to` makes.
std::string differencesAfter(llvm::StringRef from, llvm::StringRef to) {
  std::string changed = kModule.str();
  size_t at = changed.find(from);
  EXPECT_NE(at, std::string::npos) << from.str();
  for (; at != std::string::npos; at = changed.find(from, at + to.size())) {
    changed.replace(at, from.size(), to);
  }
  llvm::LLVMContext beforeContext, afterContext;
  auto before = readLlvm({kModule, "module"}, beforeContext);
  auto after = readLlvm({changed, "module"}, afterContext);
  if (!before || !after) {
    ADD_FAILURE() << toString(before.takeError()) << toString(after.takeError());
    return "";
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Difference &difference : compareModules(**before, **after)) out << difference;
  return text;
}

TEST(CompareTest, SeesEachChange) {
  const char *const changes[][3] = {
      {"-ni:1", "", "the module"},
      {"{ i64, ptr", "{ i32, ptr", "%Pair"},
      {"comdat any", "comdat largest", "@root"},
      {"on a global", "changed", "@root"},
      {"zeros", "other", "@root"},
      {R"( "role"="object")", "", "@g"},
      {R"( "gc-leaf-function")", "", "@g"},
      {R"( gc "first")", "", "@f"},
      {R"("first")", R"("fir\22st")", "@f"},
      {"inbounds ", "", "@f"},
      {"1, 2", "1, 3", "@f"},
      {"unordered", "monotonic", "@f"},
      {", !hint !1", "", "@f"},
      {"inner", "changed", "!list"},
      {"DW_LANG_C,", "DW_LANG_Rust,", "!llvm.dbg.cu"},
      {"(i32 %n, !5", "(i32 %m, !5", "@located"},
      {"#dbg_value", "; #dbg_value", "@located"},
      {"DW_OP_deref", "DW_OP_stack_value", "@located"},
      {"column: 3", "column: 4", "@located"},
      {"s !5", "s !6", "@located"},
      {", flags: DIFlagBitField", "", "@located"},
      {"scope: !6, ", "", "@located"},
      {"!{!8}", "!{!9}", "@located"},
      {"!two !11", "!two !10", "@located"},
      {"!10 = distinct", "!10 =", "@located"},
      {"nonnull ", "", "@f"},
      {R"("7")", R"("8")", "@f"},
      {R"( ["deopt"(i32 5)])", "", "@f"},
      {"i32 5", "i32 6", "@f"},
      {"passed", "changed", "@f"},
      {"label %left, label %merge", "label %merge, label %left", "@f"},
      {"  ret i64", "  fence acquire\n  ret i64", "@f"},
      {"attributes #0", "declare void @added()\nattributes #0", "@added"},
  };
  for (const auto &[from, to, where] : changes) {
    EXPECT_NE(differencesAfter(from, to).find(std::string("difference in ") + where + ":"),
              std::string::npos)
        << from;
  }
}

TEST(CompareTest, PrintsBothLines) {
  EXPECT_EQ(differencesAfter(R"( "role"="object")", ""),
            "difference in @g:\n"
            "  - declare void @g(ptr addrspace(1) \"role\"=\"object\") ; \"gc-leaf-function\"\n"
            "  + declare void @g(ptr addrspace(1)) ; \"gc-leaf-function\"\n");
}

TEST(CompareTest, PrintsOnlyTheNodeThatDiffers) {
  std::string text = differencesAfter("size: 3", "size: 4");
  EXPECT_EQ(llvm::StringRef(text).count("difference in"), 1) << text;
  EXPECT_EQ(llvm::StringRef(text).count("!DIDerivedType("), 2) << text;
}

TEST(CompareTest, IgnoresWhatARoundTripMayChange) {
  const char *const changes[][2] = {
      {"%next", "%renamed"},
      {"!7", "!70"},
      {"!one !10, !two !11", "!two !10, !one !11"},
      {"[ %three, %entry ], [ 4, %left ]", "[ 4, %left ], [ 3, %entry ]"},
      {"left:\n", "unreachable:\n  unreachable\nleft:\n"},
      {"  br i1", "  %same = bitcast i1 %which to i1\n  br i1"},
      {"label %left, label %merge\n", "label %before, label %merge\nbefore:\n  br label %left\n"},
      {"attributes #0", "declare void @llvm.trap()\nattributes #0"},
  };
  for (const auto &[from, to] : changes) EXPECT_EQ(differencesAfter(from, to), "") << to;
}

}  // namespace
}  // namespace tenure
