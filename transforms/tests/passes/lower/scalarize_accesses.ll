; A barrier takes one reference, so a heap access to a vector or an aggregate of them is split.
; Vectors of plain data stay whole.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-scalarize-accesses \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @references(
; CHECK-DAG:     [[FIRST:%.+]] = extractelement {{.*}} %pair, i64 0
; CHECK-DAG:     [[SECOND:%.+]] = extractelement {{.*}} %pair, i64 1
; CHECK-DAG:     [[NEXT:%.+]] = getelementptr i8, ptr addrspace(1) %object, i64 8
; CHECK-DAG:     store ptr addrspace(1) [[FIRST]], ptr addrspace(1) %object
; CHECK-DAG:     store ptr addrspace(1) [[SECOND]], ptr addrspace(1) [[NEXT]]
define void @references(ptr addrspace(1) %object, <2 x ptr addrspace(1)> %pair) gc "tenure" {
  store <2 x ptr addrspace(1)> %pair, ptr addrspace(1) %object
  ret void
}

; CHECK-LABEL: @numbers(
; CHECK-NEXT:    store <2 x i64> %pair
define void @numbers(ptr addrspace(1) %object, <2 x i64> %pair) gc "tenure" {
  store <2 x i64> %pair, ptr addrspace(1) %object
  ret void
}
