; Boehm's collector needs an address inside each live object, and a derived pointer may lie far
; outside. An empty asm statement keeps its base in a register until it has been used.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-keep-roots \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @far(
; CHECK:         load i64, ptr addrspace(1) %element
; CHECK-NEXT:    call void asm sideeffect "", "r{{.*}}"(ptr addrspace(1) %array)
define i64 @far(ptr addrspace(1) %array, i64 %index) gc "tenure-boehm" {
  %element = getelementptr i64, ptr addrspace(1) %array, i64 %index
  %value = load i64, ptr addrspace(1) %element
  ret i64 %value
}

; An access near its base needs nothing.
; CHECK-LABEL: @near(
; CHECK-NOT:     asm
; CHECK:         ret i64
define i64 @near(ptr addrspace(1) %object) gc "tenure-boehm" {
  %field = getelementptr i64, ptr addrspace(1) %object, i64 1
  %value = load i64, ptr addrspace(1) %field
  ret i64 %value
}
