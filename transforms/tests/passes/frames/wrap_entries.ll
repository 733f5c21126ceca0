; A managed function that native code can reach first tests whether its thread is in managed code.
; If not, it calls a wrapper, which enters managed code, calls the function again, and leaves.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-wrap-entries \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-LABEL: define i64 @exported(
; CHECK:         @tenure_thread
; CHECK:         br i1
; CHECK-DAG:     call i64 @local(i64 %number)
; CHECK-DAG:     call i64 @tenure.enter(i64 %number, ptr @{{.*}}exported)
define i64 @exported(i64 %number) gc "tenure" {
  %result = call i64 @local(i64 %number)
  ret i64 %result
}

; Only managed code can call this one.
; CHECK-LABEL: define internal i64 @local(
; CHECK-NEXT:    ret i64 %number
define internal i64 @local(i64 %number) gc "tenure" {
  ret i64 %number
}

; One wrapper serves each function of a signature.
; CHECK-LABEL: define i64 @another(
; CHECK:         call i64 @tenure.enter(i64 %number, ptr @{{.*}}another)
define i64 @another(i64 %number) gc "tenure" {
  ret i64 %number
}

; CHECK-LABEL: define internal i64 @tenure.enter(i64 %0, ptr %1)
; CHECK:         call void @tenure_enter_plain(
; CHECK:         call i64 %1(i64 %0)
; CHECK:         call void @tenure_leave()
