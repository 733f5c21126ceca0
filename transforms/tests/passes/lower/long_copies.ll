; A copy or a fill in the heap that may be long gets a branch to the runtime, which polls.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-insert-polls \
; RUN:   -verify-each -S %s | FileCheck %s --implicit-check-not='call void @tenure_long'

declare void @tenure.safepoint()

; CHECK-LABEL: @any_size(
; CHECK:         icmp ugt i64 %size, 262144
; CHECK:         call void @tenure_long_copy(ptr addrspace(1) %to, ptr %from, i64 %size)
; CHECK:         call void @llvm.memmove
; CHECK:         call void @tenure_long_fill(ptr addrspace(1) %to, i32 7, i64 %size)
; CHECK:         call void @llvm.memset
define void @any_size(ptr addrspace(1) %to, ptr %from, i64 %size) gc "tenure" {
  call void @llvm.memmove(ptr addrspace(1) %to, ptr %from, i64 %size, i1 false)
  call void @llvm.memset(ptr addrspace(1) %to, i8 7, i64 %size, i1 false)
  ret void
}

; CHECK-LABEL: @short(
define void @short(ptr addrspace(1) %to, i16 %count) gc "tenure" {
  %size = zext i16 %count to i64
  call void @llvm.memset(ptr addrspace(1) %to, i8 7, i64 %size, i1 false)
  ret void
}

; A poll in the first would let the address go stale.
; CHECK-LABEL: @address(
; CHECK:         call void @tenure.safepoint()
; CHECK:         call void @tenure_long_fill(
define i8 @address(ptr addrspace(1) %to, ptr addrspace(1) %other, i64 %size) gc "tenure" {
  %raw = addrspacecast ptr addrspace(1) %other to ptr
  call void @llvm.memset(ptr addrspace(1) %to, i8 7, i64 %size, i1 false)
  %byte = load i8, ptr %raw
  call void @tenure.safepoint()
  call void @llvm.memset(ptr addrspace(1) %to, i8 7, i64 %size, i1 false)
  ret i8 %byte
}
