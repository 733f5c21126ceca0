; While a program has trace functions, a thread stops only at polls that the optimizer has seen. So
; a function that may wait for another thread gets its polls first: on entry, and in the loop.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes='tenure-insert-polls<early>' \
; RUN:   -verify-each -S %s | FileCheck %s

@ready = global i32 0

; CHECK-LABEL: @wait(
; CHECK:       entry:
; CHECK-NEXT:    call void @tenure.safepoint()
; CHECK-DAG:     br i1 %done, label %exit, label %loop.poll
; CHECK-DAG:     call void @tenure.safepoint()
define void @wait() gc "tenure" {
entry:
  br label %loop
loop:
  %flag = load atomic i32, ptr @ready acquire, align 4
  %done = icmp ne i32 %flag, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; This loop waits for nothing, so its poll can come after the optimizer.
; CHECK-LABEL: @find_end(
; CHECK-NOT:     call
; CHECK:         ret void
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
