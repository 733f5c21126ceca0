; A poll that the optimizer has not seen is deferrable. Each cycle that may wait has another.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes='tenure-insert-polls<early>,tenure-insert-polls' -S %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @tenure.safepoint'

; CHECK-LABEL: @computes(
; CHECK:       call void @tenure.safepoint() [[DEFERRABLE:#[0-9]+]]
define void @computes(ptr %first) gc "tenure" {
entry:
  br label %loop
loop:
  %link = phi ptr [ %first, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %link
  %ends = icmp eq ptr %next, null
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: @reads_flag(
; CHECK-NEXT:  call void @tenure.safepoint(){{$}}
define i1 @reads_flag(ptr %flag) gc "tenure" {
  %value = load volatile i1, ptr %flag
  ret i1 %value
}

define internal i1 @native_read(ptr %flag) {
  %value = load volatile i1, ptr %flag
  ret i1 %value
}

; CHECK-LABEL: @waits_through_native_code(
; CHECK:       call void @tenure.safepoint(){{$}}
; CHECK:       loop.poll:
; CHECK-NEXT:  call void @tenure.safepoint(){{$}}
define void @waits_through_native_code(ptr %flag) gc "tenure" {
entry:
  br label %loop
loop:
  %ends = call i1 @native_read(ptr %flag)
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: @never_ends(
; CHECK:       call void @tenure.safepoint(){{$}}
define void @never_ends() gc "tenure" {
  br label %loop
loop:
  br label %loop
}

; An interpreter's loop, which may run for ever without allocating.
; CHECK-LABEL: @calls_sometimes(
; CHECK:       call void @tenure.safepoint(){{$}}
define void @calls_sometimes(i1 %calls, i1 %ends) gc "tenure" {
entry:
  br label %loop
loop:
  br i1 %calls, label %call, label %latch
call:
  call void @native()
  br label %latch
latch:
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: @always_calls(
define void @always_calls(i1 %ends) gc "tenure" {
entry:
  br label %loop
loop:
  call void @native()
  br i1 %ends, label %done, label %loop
done:
  ret void
}

declare void @native()

; CHECK: attributes [[DEFERRABLE]] = { "tenure-deferrable" }
