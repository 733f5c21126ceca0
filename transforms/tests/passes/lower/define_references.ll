; An undefined reference would be whatever a register last held, and the collector would follow it.
; It becomes null. Plain data stays undefined.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-define-references \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @store_unset(
; CHECK-NEXT:    store ptr addrspace(1) null,
; CHECK-NEXT:    store { i1, ptr addrspace(1) } { i1 true, ptr addrspace(1) null },
; CHECK-NEXT:    store i64 poison,
define void @store_unset(ptr addrspace(1) %object) gc "tenure" {
  store ptr addrspace(1) undef, ptr addrspace(1) %object
  store { i1, ptr addrspace(1) } { i1 true, ptr addrspace(1) poison }, ptr addrspace(1) %object
  store i64 poison, ptr addrspace(1) %object
  ret void
}
