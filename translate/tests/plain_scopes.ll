; If MLIR can hold all of a module's alias scopes, it gets them, and each inlined copy has its own.
; RUN: tenure-translate --verify-round-trip %s
; RUN: tenure-translate --import-llvm %s | tenure-opt --inline | tenure-translate --mlir-to-llvmir | FileCheck %s

define void @copy(ptr %to, ptr %from) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %value = load i8, ptr %from, !noalias !0
  store i8 %value, ptr %to, !alias.scope !0
  ret void
}

; CHECK-LABEL: @twice
; CHECK: load {{.*}} !noalias ![[FIRST:[0-9]+]]
; CHECK-NEXT: store {{.*}} !alias.scope ![[FIRST]]
; CHECK-NOT: ![[FIRST]]{{$}}
; CHECK: ret void
define void @twice(ptr %p, ptr %q) {
  call void @copy(ptr %p, ptr %q)
  call void @copy(ptr %q, ptr %p)
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"to"}
!2 = distinct !{!2}
