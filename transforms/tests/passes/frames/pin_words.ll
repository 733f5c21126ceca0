; A word that is live across a call is stored where it pins. A computed number is not.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-normalize,tenure-pin-words \
; RUN:   -verify-each -S %s | FileCheck %s --implicit-check-not='store volatile'

@root = global { [0 x ptr addrspace(1)], i64 } zeroinitializer

declare void @collect(i64) gc "tenure"

; CHECK-LABEL: @f(
; CHECK:         %words = alloca [2 x i64]
; CHECK:         store volatile i64 %kept,
; CHECK:         %[[BITS:.*]] = bitcast double %boxed to i64
; CHECK:         store volatile i64 %[[BITS]],
; CHECK-NEXT:    call void @collect(i64 %passed)
define double @f(i64 %kept, i64 %passed, double %boxed, ptr nonnull %out) gc "tenure" {
  %product = mul i64 %kept, %passed
  call void @collect(i64 %passed)
  store i64 %kept, ptr @root
  store i64 %product, ptr %out
  ret double %boxed
}
