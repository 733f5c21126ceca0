; An allocation becomes a bump of the thread's cursor and a store of the header, with a call of the
; collector for when the object does not fit.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} \
; RUN:   -passes=tenure-lower-layouts,tenure-lower-allocation -verify-each -S %s | FileCheck %s

@Pair.layout = constant { ptr, [0 x { i64, i64 }] } zeroinitializer, section "tenure.layout"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)

; The object takes 16 bytes, and its header 8.
; CHECK-LABEL: @new_pair(
; CHECK:         call {{.*}}@tenure_thread)
; CHECK:         [[END:%.+]] = add i64 [[CURSOR:%.+]], 24
; CHECK:         icmp ule i64 [[END]],
; CHECK:         store i64 [[END]],
; CHECK:         call ptr addrspace(1) @tenure_reserve(i64 24)
; CHECK:         phi i64 [ [[CURSOR]],
; CHECK:         store ptr @Pair.layout,
define ptr addrspace(1) @new_pair() gc "tenure" {
  %pair = call ptr addrspace(1) @tenure.alloc(ptr @Pair.layout, i64 0)
  ret ptr addrspace(1) %pair
}

; CHECK-LABEL: @new_object(
; CHECK:         store ptr %layout,
; CHECK:         [[SLOW:%.+]] = call ptr addrspace(1) @tenure_allocate(ptr %layout, i64 %count)
; CHECK:         phi ptr addrspace(1) {{.*}}[[SLOW]]
define ptr addrspace(1) @new_object(ptr %layout, i64 %count) gc "tenure" {
  %object = call ptr addrspace(1) @tenure.alloc(ptr %layout, i64 %count)
  ret ptr addrspace(1) %object
}
