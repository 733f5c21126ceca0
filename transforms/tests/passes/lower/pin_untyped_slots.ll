; A stack slot of bytes that is given a reference may hold a number at other times, so the collector
; cannot rewrite it. It is marked to pin what it points to. A typed slot needs no mark.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-pin-untyped-slots \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @keep(
; CHECK:         call void @"tenure.pin_slot{{.*}}"(ptr %bytes)
; CHECK-NOT:     call
; CHECK:         ret void
define void @keep(ptr addrspace(1) %object) gc "tenure" {
  %bytes = alloca [8 x i8], align 8
  %typed = alloca ptr addrspace(1)
  store ptr addrspace(1) %object, ptr %bytes
  store ptr addrspace(1) %object, ptr %typed
  ret void
}
