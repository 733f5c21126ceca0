; A store of zero into a new object goes, unless something may have written there first.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-simplify -S %s | FileCheck %s

@pair = constant { ptr, [0 x [2 x i64]] } zeroinitializer, section "tenure.layout"
declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare void @fill(ptr addrspace(1))

; CHECK-LABEL: @fresh(
; CHECK:       store i64 1
; CHECK-NOT:   store
; CHECK:       ret
define ptr addrspace(1) @fresh() gc "tenure" {
  %new = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  %second = getelementptr i64, ptr addrspace(1) %new, i64 1
  store i64 1, ptr addrspace(1) %new
  store i64 0, ptr addrspace(1) %second
  ret ptr addrspace(1) %new
}

; CHECK-LABEL: @written(
; CHECK:       store i8 0
; CHECK:       store i64 0
define ptr addrspace(1) @written(i64 %index) gc "tenure" {
  %new = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  %byte = getelementptr i8, ptr addrspace(1) %new, i64 3
  store i64 -1, ptr addrspace(1) %new
  store i8 0, ptr addrspace(1) %byte
  %any = getelementptr i64, ptr addrspace(1) %new, i64 %index
  %second = getelementptr i64, ptr addrspace(1) %new, i64 1
  store i64 1, ptr addrspace(1) %any
  store i64 0, ptr addrspace(1) %second
  ret ptr addrspace(1) %new
}

; CHECK-LABEL: @escaped(
; CHECK:       store i64 0
define ptr addrspace(1) @escaped() gc "tenure" {
  %new = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  call void @fill(ptr addrspace(1) %new)
  store i64 0, ptr addrspace(1) %new
  ret ptr addrspace(1) %new
}
