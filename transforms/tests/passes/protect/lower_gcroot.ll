; llvm.gcread and llvm.gcwrite become a load and a store of a reference. A root of raw type pins
; what it points to, and no store to it may be deleted.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-lower-gcroot \
; RUN:   -verify-each -S %s | FileCheck %s

declare void @llvm.gcroot(ptr, ptr)
declare ptr @llvm.gcread(ptr, ptr)
declare void @llvm.gcwrite(ptr, ptr, ptr)

; CHECK-LABEL: @hold(
; CHECK:         call void @"tenure.pin_slot{{.*}}"(ptr %root)
; CHECK-NEXT:    store volatile ptr %object, ptr %root
define void @hold(ptr %object) gc "tenure" {
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  store ptr %object, ptr %root
  ret void
}

; CHECK-LABEL: @copy_field(
; CHECK:         [[FIELD:%.+]] = load ptr addrspace(1), ptr addrspace(1)
; CHECK:         store ptr addrspace(1) [[FIELD]], ptr addrspace(1)
define void @copy_field(ptr %to, ptr %from) gc "tenure" {
  %field = call ptr @llvm.gcread(ptr %from, ptr %from)
  call void @llvm.gcwrite(ptr %field, ptr %to, ptr %to)
  ret void
}
