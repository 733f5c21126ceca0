; A store of a reference into the heap is followed by the collector's write barrier. For `tenure`
; that is an inline test for an old slot, and then a helper that tests for a young value.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-insert-barriers \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @store_reference(
; CHECK:         store ptr addrspace(1) %value, ptr addrspace(1) %object
; CHECK:         ptrtoint ptr addrspace(1) %object
; CHECK:         load i64, ptr @tenure_young
; CHECK:         br i1
; CHECK:         call preserve_mostcc void @tenure.filter_value.tenure_remember(ptr addrspace(1) %object, ptr addrspace(1) %value)
define void @store_reference(ptr addrspace(1) %object, ptr addrspace(1) %value) gc "tenure" {
  store ptr addrspace(1) %value, ptr addrspace(1) %object
  ret void
}

; Null is not in the heap, so there is nothing to remember.
; CHECK-LABEL: @store_null(
; CHECK-NEXT:    store ptr addrspace(1) null
; CHECK-NEXT:    ret void
define void @store_null(ptr addrspace(1) %object) gc "tenure" {
  store ptr addrspace(1) null, ptr addrspace(1) %object
  ret void
}

; In a loop both tests are inline.
; CHECK-LABEL: @store_in_a_loop(
; CHECK:         ptrtoint ptr addrspace(1) %object
; CHECK:         br i1
; CHECK:         ptrtoint ptr addrspace(1) %value
; CHECK:         br i1
; CHECK:         call void @tenure_remember(ptr addrspace(1) %object, ptr addrspace(1) %value)
define void @store_in_a_loop(ptr addrspace(1) %object, ptr addrspace(1) %value) gc "tenure" {
  br label %loop
loop:
  store ptr addrspace(1) %value, ptr addrspace(1) %object
  br label %loop
}

; Beside a call neither is.
; CHECK-LABEL: @store_beside_a_call(
; CHECK-NEXT:    call void @store_null(
; CHECK-NEXT:    store ptr addrspace(1) %value, ptr addrspace(1) %object
; CHECK-NEXT:    call preserve_mostcc void @tenure.filter.tenure_remember(
define void @store_beside_a_call(ptr addrspace(1) %object, ptr addrspace(1) %value) gc "tenure" {
  call void @store_null(ptr addrspace(1) %value)
  store ptr addrspace(1) %value, ptr addrspace(1) %object
  ret void
}

; CHECK-LABEL: define internal preserve_mostcc void @tenure.saving.tenure_remember(
; CHECK-NEXT:    call void @tenure_remember(
; CHECK-LABEL: define internal preserve_mostcc void @tenure.filter_value.tenure_remember(
; CHECK:         br i1
; CHECK:         musttail call preserve_mostcc void @tenure.saving.tenure_remember(
