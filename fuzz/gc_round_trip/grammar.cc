#include "fuzz/gc_round_trip/grammar.h"

#include <map>
#include <vector>

namespace tenure::fuzz {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a long pattern takes several lines.
// clang-format off
constexpr std::string_view kInstructionList[] = {
    "R = load `r, `r `R`M",
    "R = load atomic `r, `r `R unordered, align 8, !nonnull !0`M",
    "I = load i64, ptr `P, !range !3, !tbaa !4`M",
    "store `r `R, `r `R`M",
    "store `K, ptr `P",
    "R = getelementptr `g%Pair, `r `R, i64 `I, i32 1`M",
    "P = getelementptr `gi8, ptr `P, i64 `I",
    "R = atomicrmw xchg `r `R, `r `R seq_cst`M",
    "%pair`# = cmpxchg weak ptr `P, `r `R, `r `R acq_rel monotonic\nR = extractvalue { `r, i1 } %pair`#, 0",
    "P = addrspacecast `r `R to ptr`M",
    "R = addrspacecast ptr %p to `r",
    "I = ptrtoint `r %r to i64`M",
    "R = inttoptr i64 %n to `r",
    "P = alloca `r, align 16",
    "%error`# = alloca swifterror ptr\ncall void @swift(ptr swifterror %error`#)",
    "I = add nuw nsw i64 %n, `I`M",
    "%narrow`# = fptrunc nnan contract double %x to float`M",
    "store i8 0, ptr null, align 4294967296",
    "call void @llvm.experimental.noalias.scope.decl(metadata !{!15})",
    "I = load i64, ptr `P`O`M",
    "call void @llvm.prefetch.p0(ptr `P, i32 0, i32 0, i32 1)`O`M",
    "D = fmul nnan arcp double %x, `D",
    "C = icmp samesign ult i64 %n, `I",
    "C = icmp eq `r %r, `R",
    "R = select i1 %c, `r `R, `r `R, !prof !7",
    "R = `tcall `r @managed(`r `a`R)`F`B`M",
    "R = call `cnonnull \"result\"=`S `r `P(`r `a`R, i64 signext `I, ptr byval(%Pair) `P)`F`B",
    "call void (...) @variadic(`r `a`R, double `D)`F`B",
    "I = call `ci64 asm `e`S, \"=r,*m,r\"(ptr elementtype(i64) `P, `r `a`R)`F, !srcloc !3",
    "`tcall void @llvm.memcpy.p1.p0.i64(`r `E`a`R, ptr `E`P, i64 `I, i1 false)`F`B`M",
    "call void @llvm.memset.p1.i64(`r `E`R, i8 0, i64 `I, i1 true)`F",
    "call void @llvm.memmove.element.unordered.atomic.p1.p1.i64(`r `Ealign 8 `R, `r align 8 `R, i64 `I, i32 8)`F",
    "call void @llvm.memset.element.unordered.atomic.p1.i64(`r align 8 `R, i8 0, i64 16, i32 8)",
    "call void @llvm.assume(i1 true) [\"align\"(`r `R, i64 8)]",
    "R = call `r @llvm.ptrmask.p1.i64(`r `a`R, i64 -8)`F",
    "D = `tcall fast double @llvm.sqrt.f64(double noundef `D)`F`M",
    "I = call i64 @llvm.read_register.i64(metadata !{!`S})",
    "R = call `r @llvm.experimental.gc.get.pointer.base.p1.p1(`r `R)",
    "I = call i64 @llvm.experimental.gc.get.pointer.offset.p1(`r `R)",
    "%kept`# = call token (...) @llvm.julia.gc_preserve_begin(`r `R)\ncall void @llvm.julia.gc_preserve_end(token %kept`#)",
    "br i1 `C, label %then`#, label %join`#, !prof !7\nthen`#:\ncall void @leaf()`F\nbr label %join`#\njoin`#:",
    "br label %from`#\nfrom`#:\nswitch i64 `I, label %join`# [ i64 -1, label %join`# i64 7, label %case`# ]`M\n"
    "case`#:\nbr label %join`#\njoin`#:\nR = phi `r [ %r, %from`# ], [ %r, %from`# ], [ `R, %case`# ]`M",
    "br label %from`#\nfrom`#:\nbr label %loop`#\nloop`#:\n%i`# = phi nnan double [ `D, %from`# ], [ %x, %loop`# ]\n"
    "br i1 `C, label %loop`#, label %end`#, !llvm.loop `Q\nend`#:",
    "br label %from`#\nfrom`#:\n%got`# = invoke `r @managed(`r `a`R)`F`B to label %ok`# unwind label %pad`#`O`M\n"
    "pad`#:\n%held`# = phi `r [ `R, %from`# ]\n%thrown`# = landingpad `L\nstore `r %held`#, ptr %p\nbr label %ok`#\n"
    "ok`#:\nR = phi `r [ %got`#, %from`# ], [ null, %pad`# ]",
};

constexpr std::string_view kGcInstructionList[] = {
    "%root`# = alloca ptr\ncall void @llvm.gcroot(ptr %root`#, ptr `G)",
    "P = call ptr @llvm.gcread(ptr `P, ptr `P)",
    "call void @llvm.gcwrite(ptr `P, ptr `P, ptr `P)",
    "%token`# = call `T\n%result`# = call `r @llvm.experimental.gc.result.p1(token %token`#)\n"
    "R = call coldcc `r @llvm.experimental.gc.relocate.p1(token %token`#, i32 0, i32 1)`M",
};

constexpr std::string_view kDebugRecordList[] = {
    "#dbg_value(`U, `V, `X, `W)",
    "#dbg_value(`K, `V, !DIExpression(), `W)",
    "#dbg_value(!{}, `V, `X, `W)",
    "#dbg_value(!DIArgList(`U, `r `R), `V, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), `W)",
    "#dbg_declare(ptr `P, `V, `X, `W)",
    "#dbg_label(!DILabel(scope: !`d, name: \"x`s\", file: !11, line: `#), `W)",
    "#dbg_value(i64 %late`#, `V, `X, `W)\n%late`# = mul i64 %n, `I`M",
    "store i64 `I, ptr `P, !DIAssignID !`A\n#dbg_assign(i64 `I, `V, `X, !`A, ptr `P, !DIExpression(), `W)",
};

constexpr std::string_view kTopLevelList[] = {
    "@described`# = global `K, !dbg !1`#\n!1`# = !DIGlobalVariableExpression(var: !2`#, expr: `X)\n"
    "!2`# = distinct !DIGlobalVariable(name: \"x`s\", scope: !DINamespace(name: `S, scope: null), file: !11, type: `Y, isDefinition: true)",
    "declare !dbg !DISubprogram(name: `S, spFlags: 0, type: !DISubroutineType(types: !{`Y, `Y})) void @called`#()",
    "!entities`# = !{!1`#, !2`#}\n!1`# = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !10, entity: `Y)\n"
    "!2`# = !DIMacroFile(file: !11, nodes: !{!DIMacro(type: DW_MACINFO_define, name: \"x`s\", value: `S)})",
    "@global`# = `l`vglobal `K`o`M",
    "@`# = private `vaddrspace(1) constant `K`o",
    "@local`# = `lthread_local(initialexec) externally_initialized global `K",
    "@outside`# = external `vglobal %Opaque, no_sanitize_address \"key\"=`S",
    "@alias`# = `l`valias i64, ptr @target",
    "$group`# = comdat largest\n@member`# = dllexport global `K, comdat($group`#)",
    "module asm \"x`s\"",
    "!list`# = !{!1, !2}",
    "declare <`# x double> @llvm.sqrt.v`#f64(<`# x double>)\n!names`# = !{!1`#}\n!1`# = !{ptr @llvm.sqrt.v`#f64}",
    "define void @decorated`#() partition `S prefix `K prologue i8 -112 personality ptr null !type !9 {\nret void\n}",
    "define ptr @jumps`#(ptr %p) {\nindirectbr ptr %p, [label %there]\nthere:\nret ptr blockaddress(@jumps`#, %there)\n}",
    "define `r @catches`#(`r %r, ptr %p, i64 %n, double %x, i1 %c) gc \"statepoint-example\" personality ptr @variadic {\n"
    "%token = invoke `T to label %ok unwind label %pad\n"
    "ok:\n%a = call `r @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 1)\nret `r %a\n"
    "pad:\n%thrown = landingpad token cleanup\n%b = call `r @llvm.experimental.gc.relocate.p1(token %thrown, i32 1, i32 1)\nret `r %b\n}",
};

constexpr std::string_view kRefusalList[] = {
    "define void @refused() {\ncallbr void asm \"\", \"!i\"() to label %on [label %on]\non:\nret void\n}",
    "define void @refused(i128 %n) {\nswitch i128 %n, label %on [ i128 -1, label %on ]\non:\nret void\n}",
    "define void @refused() personality ptr @variadic {\ninvoke void @leaf() to label %on unwind label %pad\n"
    "pad:\n%t = cleanuppad within none []\ncleanupret from %t unwind to caller\non:\nret void\n}",
    "define void @refused(i64 %n) {\ncall void @llvm.own(metadata i64 %n)\nret void\n}\ndeclare void @llvm.own(metadata)",
    "define void @refused(ptr %p) {\ncall void asm \"\", \"r\"(ptr byval(i64) %p)\nret void\n}",
    "declare void @refused() addrspace(2)",
    "@refused = global { [99999 x ptr], i8 } { [99999 x ptr] zeroinitializer, i8 poison }",
    "@refused = global ptr no_cfi @leaf",
    "@refused = global ppc_fp128 0xM3FF00000000000000000000000000001",
    "@refused = ifunc void (), ptr @resolver\ndefine ptr @resolver() {\nret ptr null\n}",
};
// clang-format on
// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace

Patterns patternsFor(char letter) {
  // clang-format off
  static const auto &rules = *new std::map<char, std::vector<std::string_view>>{
      {'r', {"ptr addrspace(1)"}},
      {'a', {"", "", "noundef ", "align 8 `a", "captures(address) ", "dereferenceable_or_null(16) ", "\"gc-elem\"=`S ", "`N "}},
      {'B', {"", "", " [`b]", " [`b, `N(`u)]"}},
      {'b', {"\"deopt\"()", "\"deopt\"(`u)", "\"gc-transition\"(`u)", "\"gc-live\"(`r `R)", "`N(`u)"}},
      {'c', {"", "fastcc ", "tailcc ", "preserve_mostcc ", "cc 200 "}},
      {'E', {"", "elementtype(`r) ", "elementtype(%Pair) "}},
      {'e', {"", "sideeffect ", "alignstack inteldialect unwind "}},
      {'F', {"", "`f", "`f", " nounwind`f", " memory(argmem: read)`f", " noinline"}},
      {'f', {"", " \"gc-leaf-function\"`f", " `N=`S", " cold", " \"statepoint-id\"=\"7\""}},
      {'G', {"null", "@target"}},
      {'g', {"", "inbounds ", "nuw ", "nusw "}},
      {'K', {"i64 0", "`r null", "`r addrspacecast (ptr @target to `r)", "ptr @leaf", "double -0.0", "[2 x float] [float -0.0, float -0.0]",
             "x86_fp80 0xK3FFD9999999999999999", "fp128 0xL00000000000000034000000000000000", "i128 -170141183460469231731687303715884105728",
             "%Pair { i64 1, `r inttoptr (i64 3 to `r) }", "[3 x i8] c\"a\\00\\FF\"", "[2000 x `r] zeroinitializer", "{ [3 x ptr], i8 } { [3 x ptr] zeroinitializer, i8 poison }",
             "<2 x `r> <`r null, `r undef>", "<2 x half> <half 1.0, half -0.0>", "%0 zeroinitializer", "[2 x %Pair] poison",
             "i64 sub (i64 ptrtoint (ptr @target to i64), i64 ptrtoint (ptr @leaf to i64))", "ptr getelementptr (i64, ptr @target, i64 1)",
             "ptr getelementptr inbounds inrange(-8, 16) ([4 x i64], ptr @target, i64 0, i64 1)", "[1 x ptr] [ptr getelementptr inrange(0, 8) (i8, ptr @target, i64 0)]",
             "[36 x ptr] [`p, `p, `p, `p, `p, `p]"}},
      {'k', {"i128 -1", "ptr @leaf", "half 1.0", "<2 x `r> <`r null, `r undef>", "%Note { ptr @target }", "ptr getelementptr (%Note, ptr @target, i64 1)",
             "{ i64, i64 } { i64 ptrtoint (ptr @leaf to i64), i64 0 }", "ptr getelementptr inrange(0, 8) (i8, ptr @target, i64 8)"}},
      {'p', {"ptr null, ptr @target, ptr null, ptr null, ptr @leaf, ptr null"}},
      {'L', {"{ ptr, i32 } cleanup", "{ ptr, i32 } catch ptr `G", "{ ptr, i32 } cleanup filter [1 x ptr] [ptr @target]"}},
      {'l', {"", "internal ", "weak_odr hidden ", "linkonce dso_local "}},
      {'M', {"", "", "", ", !own.mark !0", ", !is_base_value !1", ", !note !2`M", ", !text !{!`S, i64 `#}", ", !ring !17", ", !constant !{`k}"}},
      {'O', {"", ", !noalias !{!15}", ", !alias.scope !{!15}, !llvm.access.group !14", ", !noalias !{}", ", !tbaa.struct !{i64 0, i64 8, !4}"}},
      {'Q', {"!8", "!19"}},
      {'U', {"i32 1", "`r `R", "i64 `I", "double `D", "ptr poison"}},
      {'V', {"!DILocalVariable(name: `S, scope: !`d, type: `Y)", "!DILocalVariable(scope: !`d, flags: DIFlagArtificial)"}},
      {'W', {"!DILocation(line: `#, column: 2, scope: !`d)", "!DILocation(line: 0, scope: !DILexicalBlockFile(scope: !`d, file: !11, discriminator: 3), isImplicitCode: true)"}},
      {'X', {"!DIExpression()", "!DIExpression(DW_OP_plus_uconst, `#, DW_OP_deref)", "!DIExpression(DW_OP_consts, 18446744073709551615, DW_OP_mul, DW_OP_stack_value)"}},
      {'Y', {"!DIBasicType(name: `S, size: 64, encoding: DW_ATE_signed)", "!20", "!DIDerivedType(tag: DW_TAG_pointer_type, baseType: `Y)",
             "!DICompositeType(tag: DW_TAG_enumeration_type, elements: !{!DIEnumerator(name: `S, value: -`#)})",
             "!DICompositeType(tag: DW_TAG_variant_part, discriminator: !21, elements: !{!21})",
             "!DICompositeType(tag: DW_TAG_class_type, templateParams: !{!DITemplateValueParameter(type: `Y, value: `k)})"}},
      {'Z', {"`W", "!DILocation(line: `#, scope: !22, inlinedAt: `Z)"}},
      {'N', {"\"key\"", "\"x`s\""}},
      {'o', {"", ", section \"x`s\"", ", align 64", ", partition `S", ", code_model \"large\""}},
      {'T', {"token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 `#, i32 0, ptr elementtype(`r (`r)) @managed, i32 1, i32 0, "
             "`r `a`R, i32 0, i32 0)`f [\"gc-live\"(`r `R, `r `R), \"deopt\"(`u)]"}},
      {'t', {"", "tail ", "notail "}},
      {'u', {"i32 1", "`r `R", "i64 `I, `u", "`K", "double `D, ptr `P"}},
      {'v', {"", "unnamed_addr ", "local_unnamed_addr "}},
  };
  // clang-format on
  return rules.at(letter);
}

const Patterns kInstructions = kInstructionList;
const Patterns kInstructionsThatNeedGc = kGcInstructionList;
const Patterns kTopLevel = kTopLevelList;
const Patterns kDebugRecords = kDebugRecordList;
const Patterns kRefusals = kRefusalList;

const std::string_view kDeclarations = R"(%0 = type <{ i8, %Pair }>
%Pair = type { i64, ptr addrspace(1) }
%Opaque = type opaque
%Note = type { ptr }
@note = external global %Note ; LLVM prints no type that only metadata uses.
@target = global [4 x i64] zeroinitializer
declare ptr addrspace(1) @managed(ptr addrspace(1))
declare void @leaf() "gc-leaf-function"
declare void @variadic(...)
declare void @swift(ptr swifterror)
declare token @llvm.julia.gc_preserve_begin(...)
declare void @llvm.julia.gc_preserve_end(token)
!0 = !{}
!1 = distinct !{!1, !"itself", ptr @target}
!2 = !{null, float 0.25, !1, i1 false}
!3 = !{i64 0, i64 100}
!4 = !{!5, !5, i64 0}
!5 = !{!"word", !6, i64 0}
!6 = !{!"root"}
!7 = !{!"branch_weights", i32 9, i32 1}
!8 = distinct !{!8, !{!"llvm.loop.unroll.disable"}}
!9 = !{i64 0, !"type"}
!10 = distinct !DICompileUnit(language: DW_LANG_C, file: !11, emissionKind: FullDebug)
!11 = !DIFile(filename: "generated", directory: "")
!14 = distinct !{}
!15 = distinct !{!15, !16, !"scope"}
!16 = distinct !{!16}
!17 = distinct !{!18}
!18 = !{!17, !1}
!19 = distinct !{!19, !{!"llvm.loop.parallel_accesses", !14}, !{!"own.property"}}
!20 = !DICompositeType(tag: DW_TAG_structure_type, name: "Bits", elements: !{!21})
!21 = !DIDerivedType(tag: DW_TAG_member, scope: !20, baseType: !20, size: 3, flags: DIFlagBitField, extraData: i64 0)
!22 = distinct !DISubprogram(name: "inlined", type: !DISubroutineType(types: !0), unit: !10, spFlags: DISPFlagDefinition)
!llvm.dbg.cu = !{!10})";

}  // namespace tenure::fuzz
