; A store of a reference into the heap is followed by the collector's write barrier. For `tenure`
; that is an inline test for an old slot and a young value, and then a call.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-insert-barriers \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @store_reference(
; CHECK:         store ptr addrspace(1) %value, ptr addrspace(1) %object
; CHECK:         load i64, ptr @tenure_young
; CHECK:         ptrtoint ptr addrspace(1) %object
; CHECK:         br i1
; CHECK:         ptrtoint ptr addrspace(1) %value
; CHECK:         br i1
; CHECK:         call void @tenure_remember(ptr addrspace(1) %object, ptr addrspace(1) %value)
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
