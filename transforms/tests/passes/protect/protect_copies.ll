; LLVM would turn a short memcpy into integer accesses, which hide references from the collector. So
; only a copy of plain data stays a memcpy.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-protect-copies \
; RUN:   -verify-each -S %s | FileCheck %s

declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)

; CHECK-LABEL: @one_reference(
; CHECK:         [[VALUE:%.+]] = load ptr addrspace(1), ptr addrspace(1)
; CHECK:         store ptr addrspace(1) [[VALUE]], ptr addrspace(1)
define void @one_reference(ptr addrspace(1) %to, ptr addrspace(1) %from) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) %to,
      ptr addrspace(1) elementtype(ptr addrspace(1)) %from, i64 8, i1 false)
  ret void
}

; The collector will carry this one out, by the objects' layouts.
; CHECK-LABEL: @unknown_type(
; CHECK-NEXT:    call void @"tenure.copy{{.*}}%to, {{.*}}%from, i64 %size)
define void @unknown_type(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %to, ptr addrspace(1) %from,
      i64 %size, i1 false)
  ret void
}

; CHECK-LABEL: @plain_data(
; CHECK-NEXT:    call void @llvm.memcpy
define void @plain_data(ptr addrspace(1) %to, ptr addrspace(1) %from) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(double) %to,
      ptr addrspace(1) elementtype(double) %from, i64 8, i1 false)
  ret void
}
