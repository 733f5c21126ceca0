; A function that may be in a cycle of calls gets a watermark. It is cleared before every safepoint,
; outside any loop, and not in a base case.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-add-watermarks \
; RUN:   -verify-each -S %s | FileCheck %s

declare void @elsewhere() gc "tenure"
declare void @tenure_poll()

; CHECK-LABEL: @recursive(
; CHECK:       deeper:
; CHECK-NEXT:    store volatile i64 0, ptr %watermark
; CHECK-NEXT:    @llvm.experimental.stackmap({{.*}}, ptr %watermark, i32 4,
; CHECK:       loop:
; CHECK-NEXT:    call void @recursive(
define void @recursive(i1 %more) gc "tenure" {
  br i1 %more, label %deeper, label %done
deeper:
  br label %loop
loop:
  call void @recursive(i1 false)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @indirect(
; CHECK:         store volatile i64 0, ptr %watermark
define void @indirect(ptr %callee) gc "tenure" {
  call void %callee()
  ret void
}

; CHECK-LABEL: @external(
; CHECK:         store volatile i64 0, ptr %watermark
define void @external() gc "tenure" {
  call void @elsewhere()
  ret void
}

; CHECK-LABEL: @shallow(
; CHECK-NOT:     watermark
; CHECK:         ret void
define void @shallow() gc "tenure" {
  call void @recursive(i1 true)
  call void @tenure_poll()
  ret void
}
