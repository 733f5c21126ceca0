; Each value gets one spelling, and libc's copies become LLVM's intrinsics, so that later passes see
; the same program whichever front end wrote it.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-normalize \
; RUN:   -verify-each -S %s | FileCheck %s

declare ptr @memcpy(ptr, ptr, i64)

; CHECK-LABEL: @second_names(
; CHECK-NEXT:    ret ptr addrspace(1) %object
define ptr addrspace(1) @second_names(ptr addrspace(1) %object, i1 %condition) gc "tenure" {
  %cast = bitcast ptr addrspace(1) %object to ptr addrspace(1)
  %start = getelementptr i8, ptr addrspace(1) %cast, i64 0
  %either = select i1 %condition, ptr addrspace(1) %start, ptr addrspace(1) %object
  ret ptr addrspace(1) %either
}

; CHECK-LABEL: @library_copy(
; CHECK-NEXT:    call void @llvm.memcpy.{{.*}}%to, {{.*}}%from, i64 %size,
; CHECK-NEXT:    ret ptr %to
define ptr @library_copy(ptr %to, ptr %from, i64 %size) gc "tenure" {
  %result = call ptr @memcpy(ptr %to, ptr %from, i64 %size)
  ret ptr %result
}

; CHECK-LABEL: @frozen_twice(
; CHECK:         ret ptr %slot
define ptr @frozen_twice() gc "tenure" {
  %slot = alloca ptr
  %half = insertvalue { i64, ptr } poison, ptr %slot, 1
  %frozen = freeze { i64, ptr } %half
  %whole = insertvalue { i64, ptr } %frozen, i64 0, 0
  %again = freeze { i64, ptr } %whole
  %member = extractvalue { i64, ptr } %again, 1
  ret ptr %member
}
