; A poll becomes a load of the thread's `stop_requested`, and a rarely taken branch to the runtime.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-lower-polls \
; RUN:   -verify-each -S %s | FileCheck %s

declare void @tenure.safepoint()

; CHECK-LABEL: @poll(
; CHECK:         @tenure_thread
; CHECK:         [[FLAG:%.+]] = load volatile i64,
; CHECK:         [[STOP:%.+]] = icmp ne i64 [[FLAG]], 0
; CHECK:         br i1 [[STOP]], {{.*}}!prof
; CHECK:         call void @tenure_poll()
define void @poll() gc "tenure" {
  call void @tenure.safepoint()
  ret void
}
