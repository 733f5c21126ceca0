; Debug information follows what MLIR's passes do.
; RUN: tenure-translate --import-llvm %s -o %t.mlir
; RUN: tenure-opt --inline --mlir-print-debuginfo %t.mlir | tenure-translate --mlir-to-llvmir | FileCheck %s
; RUN: tenure-opt --mem2reg --mlir-print-debuginfo %t.mlir | tenure-translate --mlir-to-llvmir \
; RUN:   | FileCheck %s --check-prefix=PROMOTED

define void @callee(ptr %p) !dbg !3 {
entry:
  br label %loop, !dbg !6
loop:
    #dbg_value(i1 %again, !5, !DIExpression(), !6)
  %again = load volatile i1, ptr %p, !dbg !6
  store i8 1, ptr %p, !dbg !6, !DIAssignID !7
    #dbg_assign(i8 1, !5, !DIExpression(), !7, ptr %p, !DIExpression(), !6)
  br i1 %again, label %loop, label %end, !dbg !6, !llvm.loop !8
end:
  ret void, !dbg !6
}

; Each copy has its own call, values, assignment and loop.
; CHECK-LABEL: @twice
; CHECK:      #dbg_value(i1 %[[AGAIN:[0-9]+]], ![[#]], !DIExpression(), ![[FIRST:[0-9]+]])
; CHECK-NEXT: %[[AGAIN]] = load volatile
; CHECK-NEXT: store {{.*}} !DIAssignID ![[FIRST_ID:[0-9]+]]
; CHECK-NEXT: #dbg_assign(i8 1, ![[#]], !DIExpression(), ![[FIRST_ID]],
; CHECK-NEXT: !llvm.loop ![[FIRST_LOOP:[0-9]+]]
; CHECK:      #dbg_value(i1 %[[AGAIN:[0-9]+]], ![[#]], !DIExpression(), ![[SECOND:[0-9]+]])
; CHECK-NEXT: %[[AGAIN]] = load volatile
; CHECK-NEXT: store {{.*}} !DIAssignID ![[SECOND_ID:[0-9]+]]
; CHECK-NEXT: #dbg_assign(i8 1, ![[#]], !DIExpression(), ![[SECOND_ID]],
; CHECK-NEXT: !llvm.loop ![[SECOND_LOOP:[0-9]+]]
define void @twice(ptr %p) !dbg !10 {
  call void @callee(ptr %p), !dbg !DILocation(line: 11, scope: !10)
  call void @callee(ptr %p), !dbg !DILocation(line: 12, scope: !10)
  ret void
}

; A caller with no debug information still shares no assignment with another function.
; CHECK-LABEL: define void @bare(ptr %0) {
; CHECK: #dbg_assign
; CHECK: ret void
define void @bare(ptr %p) {
  call void @callee(ptr %p)
  ret void
}

define void @middle(ptr %p) {
  call void @opaque()
  ret void
}

define void @opaque() noinline !dbg !11 {
  ret void
}

; What had no location takes that of its call.
; CHECK-LABEL: @outer
; CHECK-NEXT: call void @opaque(), !dbg ![[OUTER:[0-9]+]]
define void @outer(ptr %p) !dbg !12 {
  call void @middle(ptr %p), !dbg !DILocation(line: 31, scope: !12)
  ret void
}

; PROMOTED-LABEL: @local
; PROMOTED-NEXT: #dbg_value(i32 %0, ![[LOCAL:[0-9]+]],
; PROMOTED-NEXT: ret i32 %0
; PROMOTED: ![[LOCAL]] = !DILocalVariable(name: "local"
define i32 @local(i32 %n) !dbg !13 {
  %slot = alloca i32
    #dbg_declare(ptr %slot, !14, !DIExpression(), !DILocation(line: 41, scope: !13))
  store i32 %n, ptr %slot
  %value = load i32, ptr %slot
  ret i32 %value
}

; CHECK-DAG: ![[FIRST]] = !DILocation(line: 3, column: 4, scope: ![[#]], inlinedAt: ![[FIRST_CALL:[0-9]+]])
; CHECK-DAG: ![[FIRST_CALL]] = !DILocation(line: 11,
; CHECK-DAG: ![[FIRST_ID]] = distinct !DIAssignID()
; CHECK-DAG: ![[FIRST_LOOP]] = distinct !{![[FIRST_LOOP]], ![[FIRST]],
; CHECK-DAG: ![[SECOND]] = !DILocation(line: 3, column: 4, scope: ![[#]], inlinedAt: ![[SECOND_CALL:[0-9]+]])
; CHECK-DAG: ![[SECOND_CALL]] = !DILocation(line: 12,
; CHECK-DAG: ![[SECOND_ID]] = distinct !DIAssignID()
; CHECK-DAG: ![[SECOND_LOOP]] = distinct !{![[SECOND_LOOP]], ![[SECOND]],
; CHECK-DAG: ![[OUTER]] = !DILocation(line: 31,
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "prog.lang", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "callee", file: !1, line: 2, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "again", scope: !3, file: !1, line: 2)
!6 = !DILocation(line: 3, column: 4, scope: !3)
!7 = distinct !DIAssignID()
!8 = distinct !{!8, !6, !{!"llvm.loop.mustprogress"}}
!10 = distinct !DISubprogram(name: "twice", file: !1, line: 10, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!11 = distinct !DISubprogram(name: "opaque", file: !1, line: 20, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!12 = distinct !DISubprogram(name: "outer", file: !1, line: 30, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!13 = distinct !DISubprogram(name: "local", file: !1, line: 40, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!14 = !DILocalVariable(name: "local", scope: !13, file: !1, line: 41)
