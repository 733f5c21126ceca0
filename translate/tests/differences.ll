; A difference is printed, and is a failure. In MLIR, nothing can come before a landing pad.
; RUN: not tenure-translate --verify-round-trip %s | FileCheck %s

; CHECK:      difference in @f:
; CHECK-NEXT: - #dbg_value(i32 1,
; CHECK-NEXT: + {{.*}} landingpad
define void @f() personality ptr @f !dbg !3 {
  invoke void @f() to label %done unwind label %pad, !dbg !5
pad:
    #dbg_value(i32 1, !4, !DIExpression(), !5)
  %thrown = landingpad i32 cleanup
  br label %done
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "prog.lang", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "n", scope: !3)
!5 = !DILocation(line: 3, scope: !3)
