; Once the optimizer has run, abstract operations become loads, casts and calls of the runtime.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} \
; RUN:   -passes=tenure-protect-copies,tenure-lower-operations -verify-each -S %s | FileCheck %s

declare ptr @tenure.layout(ptr addrspace(1))
declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)

; The header is the word before the object, and its low bits are flags.
; CHECK-LABEL: @layout(
; CHECK:         [[AT:%.+]] = getelementptr i8, ptr addrspace(1) %object, i64 -8
; CHECK:         [[HEADER:%.+]] = load i64, ptr addrspace(1) [[AT]]
; CHECK:         [[LAYOUT:%.+]] = and i64 [[HEADER]],
; CHECK:         inttoptr i64 [[LAYOUT]] to ptr
define ptr @layout(ptr addrspace(1) %object) gc "tenure" {
  %layout = call ptr @tenure.layout(ptr addrspace(1) %object)
  ret ptr %layout
}

; tenure-protect-copies makes this copy abstract, since it may move references.
; CHECK-LABEL: @copy(
; CHECK:         call void @tenure_copy({{.*}}, i64 %size)
define void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %to, ptr addrspace(1) %from,
      i64 %size, i1 false)
  ret void
}
