; The operations on immediates become arithmetic that the optimizer can fold. By default the integer
; x is the reference `x << 1 | 1`.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-expand-immediates \
; RUN:   -verify-each -S %s | FileCheck %s

declare ptr addrspace(1) @tenure.tag(i64)
declare i64 @tenure.untag(ptr addrspace(1))
declare i1 @tenure.is_immediate(ptr addrspace(1))

; CHECK-LABEL: @tag(
; CHECK-NEXT:    [[SHIFTED:%.+]] = shl i64 %number, 1
; CHECK-NEXT:    [[MARKED:%.+]] = or {{.*}}[[SHIFTED]], 1
; CHECK-NEXT:    inttoptr i64 [[MARKED]] to ptr addrspace(1)
define ptr addrspace(1) @tag(i64 %number) gc "tenure" {
  %value = call ptr addrspace(1) @tenure.tag(i64 %number)
  ret ptr addrspace(1) %value
}

; CHECK-LABEL: @untag(
; CHECK-NEXT:    [[BITS:%.+]] = ptrtoint ptr addrspace(1) %value
; CHECK-NEXT:    ashr i64 [[BITS]], 1
define i64 @untag(ptr addrspace(1) %value) gc "tenure" {
  %number = call i64 @tenure.untag(ptr addrspace(1) %value)
  ret i64 %number
}

; CHECK-LABEL: @is_immediate(
; CHECK-NEXT:    [[BITS:%.+]] = ptrtoint ptr addrspace(1) %value
; CHECK-NEXT:    [[MARK:%.+]] = and i64 [[BITS]], 1
; CHECK-NEXT:    icmp eq i64 [[MARK]], 1
define i1 @is_immediate(ptr addrspace(1) %value) gc "tenure" {
  %answer = call i1 @tenure.is_immediate(ptr addrspace(1) %value)
  ret i1 %answer
}
