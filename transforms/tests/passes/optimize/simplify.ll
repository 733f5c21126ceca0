; Folds what is known of a new object: its length, its layout, and that it is zeroed. Each fold
; removes a use that would keep the optimizer from deleting the object.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-simplify \
; RUN:   -verify-each -S %s | FileCheck %s

@Array.layout = constant { ptr, [0 x [0 x i64]] } zeroinitializer, section "tenure.layout"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare i64 @tenure.length(ptr addrspace(1))
declare ptr @tenure.layout(ptr addrspace(1))

; CHECK-LABEL: @length(
; CHECK:         ret i64 %count
define i64 @length(i64 %count) gc "tenure" {
  %array = call ptr addrspace(1) @tenure.alloc(ptr @Array.layout, i64 %count)
  %length = call i64 @tenure.length(ptr addrspace(1) %array)
  ret i64 %length
}

; CHECK-LABEL: @layout(
; CHECK:         ret ptr @Array.layout
define ptr @layout() gc "tenure" {
  %array = call ptr addrspace(1) @tenure.alloc(ptr @Array.layout, i64 1)
  %layout = call ptr @tenure.layout(ptr addrspace(1) %array)
  ret ptr %layout
}

; CHECK-LABEL: @already_zero(
; CHECK-NOT:     store
; CHECK:         ret
define ptr addrspace(1) @already_zero() gc "tenure" {
  %array = call ptr addrspace(1) @tenure.alloc(ptr @Array.layout, i64 1)
  store i64 0, ptr addrspace(1) %array
  ret ptr addrspace(1) %array
}
