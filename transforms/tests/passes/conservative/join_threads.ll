; A function that native code can reach tells Boehm's collector of its thread, if its frame lies
; beyond those that the runtime knows.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-join-threads \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-LABEL: define void @exported(
; CHECK:         @tenure_known_frames
; CHECK:         [[IS_NEW:%.+]] = icmp ugt ptr [[FRAME:%[^,]+]],
; CHECK:         br i1 [[IS_NEW]],
; CHECK:         call void @tenure_join(ptr [[FRAME]])
; CHECK:         call void @local()
define void @exported() gc "tenure-boehm" {
  call void @local()
  ret void
}

; Only managed code can call this one.
; CHECK-LABEL: define internal void @local(
; CHECK-NEXT:    ret void
define internal void @local() gc "tenure-boehm" {
  ret void
}
