; The optimizer may hide which stack slot an access goes to. So a slot that is sure to stay in
; memory gets its base and distance first, with a subtraction that stays right across a move.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes='tenure-keep-bases<early>' \
; RUN:   -verify-each -S %s | FileCheck %s

declare void @may_collect() gc "tenure"

; CHECK-LABEL: @stays_in_memory(
; CHECK-DAG:     store volatile ptr addrspace(1) %array, ptr [[BASE_SLOT:%[^,]+]]
; CHECK-DAG:     [[SAVED:%.+]] = call i64 @"tenure.difference{{.*}}%before, {{.*}}%array)
; CHECK-DAG:     store volatile i64 [[SAVED]],
; CHECK:         call void @may_collect()
; CHECK-DAG:     [[BASE:%.+]] = load volatile ptr addrspace(1), ptr [[BASE_SLOT]]
; CHECK-DAG:     [[DISTANCE:%.+]] = load volatile i64,
; CHECK:         getelementptr i8, ptr addrspace(1) [[BASE]], i64 [[DISTANCE]]
define ptr addrspace(1) @stays_in_memory(ptr addrspace(1) %array) gc "tenure" {
  %slot = alloca ptr addrspace(1)
  %before = getelementptr i8, ptr addrspace(1) %array, i64 -800
  store volatile ptr addrspace(1) %before, ptr %slot
  call void @may_collect()
  %again = load volatile ptr addrspace(1), ptr %slot
  %start = getelementptr i8, ptr addrspace(1) %again, i64 800
  ret ptr addrspace(1) %start
}

; The optimizer will put this slot in a register, where the pointer has a base anyway.
; CHECK-LABEL: @promotable(
; CHECK-NEXT:    %slot = alloca
; CHECK-NOT:     alloca
; CHECK:         ret
define ptr addrspace(1) @promotable(ptr addrspace(1) %array) gc "tenure" {
  %slot = alloca ptr addrspace(1)
  %before = getelementptr i8, ptr addrspace(1) %array, i64 -800
  store ptr addrspace(1) %before, ptr %slot
  call void @may_collect()
  %again = load ptr addrspace(1), ptr %slot
  %start = getelementptr i8, ptr addrspace(1) %again, i64 800
  ret ptr addrspace(1) %start
}
