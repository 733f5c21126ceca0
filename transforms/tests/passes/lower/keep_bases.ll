; A pointer outside its object is no use as a root. So a stack slot that is given one gets two more,
; for the base and for the distance from it, and each load adds those.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-keep-bases \
; RUN:   -verify-each -S %s | FileCheck %s

declare void @may_collect() gc "tenure"

; CHECK-LABEL: @stray(
; CHECK-DAG:     store ptr addrspace(1) %array, ptr [[BASE_SLOT:%[^,]+]]
; CHECK-DAG:     [[SAVED:%.+]] = sub i64
; CHECK-DAG:     store volatile i64 [[SAVED]],
; CHECK:         call void @may_collect()
; CHECK-DAG:     [[BASE:%.+]] = load ptr addrspace(1), ptr [[BASE_SLOT]]
; CHECK-DAG:     [[DISTANCE:%.+]] = load volatile i64,
; CHECK:         [[AGAIN:%.+]] = getelementptr i8, ptr addrspace(1) [[BASE]], i64 [[DISTANCE]]
; CHECK:         %start = getelementptr i8, ptr addrspace(1) [[AGAIN]], i64 800
define ptr addrspace(1) @stray(ptr addrspace(1) %array) gc "tenure" {
  %slot = alloca ptr addrspace(1)
  %before = getelementptr i8, ptr addrspace(1) %array, i64 -800
  store ptr addrspace(1) %before, ptr %slot
  call void @may_collect()
  %again = load ptr addrspace(1), ptr %slot
  %start = getelementptr i8, ptr addrspace(1) %again, i64 800
  ret ptr addrspace(1) %start
}
