; Allocations with no safepoint between them take one test of the buffer, and the stores that link
; them take no barrier.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -verify-each -pass-remarks=tenure-merge -S %s \
; RUN:   -passes=tenure-merge-allocations,tenure-insert-barriers,tenure-lower-allocation 2>%t \
; RUN:   | FileCheck %s --implicit-check-not='call ptr addrspace(1) @tenure_'
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark <%t

@pair = constant { ptr, [0 x [2 x ptr addrspace(1)]] } zeroinitializer, section "tenure.layout"
@bytes = constant { ptr, [0 x [0 x i8]] } zeroinitializer, section "tenure.layout"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare void @may_collect() gc "tenure"

; The pair takes 24 bytes, and the three bytes as many with their count.
; REMARK: remark: {{.*}} this object is allocated together with the one before it
; CHECK-LABEL: @together(
; CHECK:         call ptr addrspace(1) @tenure_reserve(i64 48)
; CHECK:         store i64 50,
; CHECK:         store ptr @bytes,
; CHECK:         store ptr @pair,
; CHECK-NOT:     tenure_young
; CHECK:         ret ptr
define ptr addrspace(1) @together(ptr %counter) gc "tenure" {
  %second = call ptr addrspace(1) @tenure.alloc(ptr @bytes, i64 3)
  %ignored = load i64, ptr %counter
  %first = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 %ignored)
  store ptr addrspace(1) %second, ptr addrspace(1) %first
  ret ptr addrspace(1) %first
}

; CHECK-LABEL: @apart(
; CHECK-COUNT-2: call ptr addrspace(1) @tenure_reserve(i64 24)
; CHECK:         call ptr addrspace(1) @tenure_allocate(
; CHECK:         call ptr addrspace(1) @tenure_reserve(i64 24)
; CHECK:         call ptr addrspace(1) @tenure_reserve(i64 520)
define void @apart(i64 %count) gc "tenure" {
  call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  call void @may_collect()
  call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  call ptr addrspace(1) @tenure.alloc(ptr @bytes, i64 %count)
  call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  call ptr addrspace(1) @tenure.alloc(ptr @bytes, i64 500)
  ret void
}
