; A loop that copies references becomes one memcpy. `elementtype` says what it moves, so that it can
; still get its barrier.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-loop-idiom \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @copy(
; CHECK:         call void @llvm.memcpy.{{.*}}elementtype(ptr addrspace(1)){{.*}} %to,
; CHECK-SAME:      elementtype(ptr addrspace(1)){{.*}} %from, i64 800,
; CHECK-NOT:     store
; CHECK:         ret void
define void @copy(ptr addrspace(1) noalias %to, ptr addrspace(1) noalias %from) gc "tenure" {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %from, i64 %index
  %target = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %to, i64 %index
  %element = load ptr addrspace(1), ptr addrspace(1) %source
  store ptr addrspace(1) %element, ptr addrspace(1) %target
  %next = add i64 %index, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
