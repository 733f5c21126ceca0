; Each kind of debug record and location is kept, and so are types as rustc describes them.
; RUN: tenure-translate --verify-round-trip %s 2>&1 | not grep .
; RUN: llvm-as %s -o - | tenure-translate --verify-round-trip
; RUN: tenure-translate --import-llvm %s -o %t.mlir && FileCheck %s --check-prefix=MLIR <%t.mlir
; RUN: tenure-translate --mlir-to-llvmir %t.mlir | FileCheck %s --implicit-check-not=fake.use

; MLIR sees each position, and the records that it has operations for.
; MLIR-DAG: #llvm.di_local_variable<scope = #di_file{{[0-9]*}}, name = "object", line = 2, arg = 1>
; MLIR-DAG: llvm.intr.dbg.value #di_local_variable = %arg0
; MLIR-DAG: llvm.intr.dbg.declare
; MLIR-DAG: llvm.intr.dbg.label
; MLIR-DAG: [[INNER:#loc[0-9]+]] = loc("prog.lang":21:5)
; MLIR-DAG: loc(callsite([[INNER]] at

; Without its locations, a module is still valid.
; RUN: tenure-opt %t.mlir | tenure-translate --mlir-to-llvmir | FileCheck %s --check-prefix=BARE --implicit-check-not=#dbg_
; BARE: @choice = global i64 0, !dbg
; BARE: define i64 @f(ptr addrspace(1) %0, i1 %1) gc "tenure" {

@choice = global i64 0, !dbg !20

; CHECK: declare !dbg
declare !dbg !30 void @outside()

; CHECK:      #dbg_value(ptr addrspace(1) %0, ![[OBJECT:[0-9]+]],
; CHECK-NEXT: ptrtoint {{.*}} !dbg ![[LINE:[0-9]+]]
; CHECK-NEXT: #dbg_value(!DIArgList(i64 %3, i64 1),
; CHECK-NEXT: alloca i64, {{.*}} !DIAssignID ![[ID:[0-9]+]]
; CHECK-NEXT: #dbg_assign(i1 poison, ![[#]], !DIExpression(), ![[ID]], ptr %4,
; CHECK:      #dbg_value(i64 %[[LATER:[0-9]+]],
; CHECK-NEXT: %[[LATER]] = add
; CHECK:      phi i64 {{.*}} !dbg
; CHECK-DAG:  ![[OBJECT]] = !DILocalVariable(name: "object"
; CHECK-DAG:  ![[LINE]] = !DILocation(line: 3, column: 4
; CHECK-DAG:  !DICompositeType(tag: DW_TAG_variant_part, {{.*}} discriminator:
define i64 @f(ptr addrspace(1) %object, i1 %which) gc "tenure" !dbg !3 {
entry:
    #dbg_value(ptr addrspace(1) %object, !5, !DIExpression(), !6)
  %address = ptrtoint ptr addrspace(1) %object to i64, !dbg !6
    #dbg_value(!DIArgList(i64 %address, i64 1), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !6)
  %slot = alloca i64, !DIAssignID !7
    #dbg_assign(i1 poison, !8, !DIExpression(), !7, ptr %slot, !DIExpression(), !6)
    #dbg_assign(!{}, !8, !DIExpression(), !7, !{}, !DIExpression(DW_OP_deref), !6)
    #dbg_declare(ptr %slot, !9, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !6)
    #dbg_value(!{}, !8, !DIExpression(), !6)
    #dbg_value(!DIArgList(), !8, !DIExpression(DW_OP_consts, 18446744073709551615, DW_OP_stack_value), !6)
    #dbg_value(ptr getelementptr (i32, ptr @choice, i64 1), !8, !DIExpression(), !6)
    #dbg_value(i64 %later, !8, !DIExpression(DW_OP_LLVM_convert, 64, DW_ATE_signed), !6)
  %later = add i64 %address, 1, !dbg !12
  br i1 %which, label %side, label %end, !dbg !DILocation(line: 4, scope: !11, isImplicitCode: true)
side:
    #dbg_label(!10, !6)
  br label %end
end:
  %result = phi i64 [ %address, %entry ], [ %later, %side ], !dbg !6
  call void @outside(), !dbg !DILocation(line: 5, scope: !3, atomGroup: 1, atomRank: 2)
  ret i64 %result, !dbg !6
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug, globals: !{!20}, splitDebugInlining: false)
!1 = !DIFile(filename: "prog.lang", directory: "/src", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !22, file: !1, line: 2, type: !4, unit: !0, spFlags: DISPFlagDefinition, retainedNodes: !{!5, !10}, keyInstructions: true)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "object", arg: 1, scope: !3, file: !1, line: 2)
!6 = !DILocation(line: 3, column: 4, scope: !3)
!7 = distinct !DIAssignID()
!8 = !DILocalVariable(name: "count", scope: !3, file: !1, line: 3, type: !27)
!9 = !DILocalVariable(scope: !3, type: !23, flags: DIFlagArtificial)
!10 = !DILabel(scope: !3, name: "side", file: !1, line: 4)
!11 = !DILexicalBlockFile(scope: !3, file: !1, discriminator: 2)
!12 = !DILocation(line: 21, column: 5, scope: !13, inlinedAt: !14)
!13 = distinct !DISubprogram(name: "next<u64>", file: !1, line: 20, type: !4, unit: !0, spFlags: DISPFlagDefinition, templateParams: !{!DITemplateTypeParameter(name: "T", type: !27)})
!14 = distinct !DILocation(line: 3, column: 9, scope: !3)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "choice", scope: !22, file: !1, type: !23, isDefinition: true)
!22 = !DINamespace(name: "crate", scope: null)
!23 = !DICompositeType(tag: DW_TAG_structure_type, name: "Option", scope: !22, size: 64, elements: !{!24}, identifier: "option")
!24 = !DICompositeType(tag: DW_TAG_variant_part, scope: !23, size: 64, elements: !{!25}, discriminator: !26)
!25 = !DIDerivedType(tag: DW_TAG_member, name: "None", scope: !24, baseType: !27, size: 64, extraData: i128 0)
!26 = !DIDerivedType(tag: DW_TAG_member, scope: !23, baseType: !27, size: 64, flags: DIFlagArtificial)
!27 = !DIBasicType(name: "u64", size: 64, encoding: DW_ATE_unsigned)
!30 = !DISubprogram(name: "outside", file: !1, type: !4, spFlags: DISPFlagOptimized)
