; Hints that the LLVM dialect has no place for are kept, with no warning.
; RUN: tenure-translate --verify-round-trip %s 2>&1 | not grep .
; RUN: tenure-translate --import-llvm %s -o %t.mlir
; RUN: tenure-translate --mlir-to-llvmir %t.mlir | FileCheck %s --implicit-check-not=tenure.
; RUN: tenure-opt --inline %t.mlir | tenure-translate --mlir-to-llvmir | FileCheck %s --check-prefix=INLINED

%Pair = type { i64, ptr }

@table = global [4 x ptr] zeroinitializer
@pair = external global %Pair
@managed = addrspace(1) global i8 0
@0 = global i8 0, !constants !20, !expression !DIExpression(DW_OP_deref)

; CHECK: @ranges = {{.*}} inrange(-8, 16) ({{.*}} inrange(0, 8) (
@ranges = global { ptr, [1 x ptr], ptr } {
  ptr getelementptr inbounds inrange(-8, 16) ([4 x ptr], ptr @table, i64 0, i64 1),
  [1 x ptr] [ptr getelementptr inbounds inrange(0, 8) (i8, ptr @table, i64 0)],
  ptr getelementptr inbounds ([4 x ptr], ptr @table, i64 0, i64 1) }

; CHECK-LABEL: @flags
; CHECK-NEXT: fpext nnan afn float
; CHECK-NEXT: store {{.*}} align 4294967296
define void @flags(float %x) {
  %wide = fpext nnan afn float %x to double
  store double %wide, ptr null, align 4294967296
  ret void, !ring !10
}

; One scope is on an access, an intrinsic and an invoke.
; CHECK-LABEL: @scoped
; CHECK-NEXT: scope.decl(metadata ![[SCOPE:[0-9]+]])
; CHECK-NEXT: store {{.*}} !alias.scope ![[SCOPE]], !llvm.access.group ![[GROUP:[0-9]+]]
; CHECK-NEXT: llvm.prefetch{{.*}} !tbaa ![[#]], !noalias ![[SCOPE]], !llvm.access.group ![[GROUP]]
; CHECK-NEXT: llvm.memcpy{{.*}} !tbaa.struct ![[#]], !noalias
define void @scoped(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i8 0, ptr %p, !tbaa !5, !alias.scope !0, !llvm.access.group !3
  call void @llvm.prefetch.p0(ptr %q, i32 0, i32 0, i32 1), !tbaa !5, !noalias !0, !llvm.access.group !3
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr @table, i64 1, i1 false), !tbaa.struct !{i64 0, i64 1, !5}, !noalias !{}
  ret void
}

; CHECK-LABEL: @throws
; CHECK: to label {{.*}} !noalias ![[SCOPE]], !llvm.loop ![[#]], !llvm.access.group ![[GROUP]]
; CHECK: !{!"llvm.loop.parallel_accesses", ![[GROUP]]}
define void @throws(ptr %p) personality ptr @flags {
  br label %loop
loop:
  invoke void @scoped(ptr %p, ptr %p) to label %loop unwind label %pad, !noalias !0, !llvm.access.group !3, !llvm.loop !4
pad:
  %thrown = landingpad i32 cleanup
  ret void
}

; A scope says nothing of two calls, so it must not relate their inlined copies.
; INLINED-LABEL: @swapped
; INLINED-NOT: {{!alias.scope|!noalias|@scoped}}
; INLINED: ret void
define void @swapped(ptr %p, ptr %q) {
  call void @scoped(ptr %p, ptr %q)
  call void @scoped(ptr %q, ptr %p)
  ret void
}

define void @jumps(ptr %p) {
  indirectbr ptr %p, [label %there]
there:
  ret void, !target !{ptr blockaddress(@jumps, %there)}
}

!llvm.module.flags = !{!21}
!0 = !{!1}
!1 = distinct !{!1, !2, !"p"}
!2 = distinct !{!2, !"scoped"}
!3 = distinct !{}
!4 = distinct !{!4, !{!"llvm.loop.parallel_accesses", !3}, !{!"own.property"}}
!5 = !{!6, !6, i64 0}
!6 = !{!"byte", !{!"root"}, i64 0}
!10 = distinct !{!11}
!11 = !{!12, !"\00\22"}
!12 = !{!11, !10}
!20 = !{half 1.0, ptr @0, ptr addrspace(1) @managed, %Pair { i64 1, ptr @table }, ptr getelementptr (%Pair, ptr @table, i64 1)}
!21 = !{i32 1, !"lanes", <2 x i8> <i8 1, i8 2>}
