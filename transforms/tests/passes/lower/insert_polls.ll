; A loop that may run for long gets a poll on its back edge, so that it cannot hold up another
; thread's collection. A short loop gets none.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-insert-polls \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @find_end(
; CHECK-DAG:     br i1 %done, label %exit, label %loop.poll
; CHECK-DAG:     call void @tenure.safepoint()
define void @find_end(ptr addrspace(1) %list) gc "tenure" {
entry:
  br label %loop
loop:
  %node = phi ptr addrspace(1) [ %list, %entry ], [ %next, %loop ]
  %next = load ptr addrspace(1), ptr addrspace(1) %node
  %done = icmp eq ptr addrspace(1) %next, null
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @count_to_ten(
; CHECK-NOT:     call
; CHECK:         ret void
define void @count_to_ten() gc "tenure" {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %index, 1
  %done = icmp eq i64 %next, 10
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
