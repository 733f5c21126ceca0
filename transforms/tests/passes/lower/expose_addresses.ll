; An address that leaves as a number fixes its object, and no other does.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-protect-addresses,tenure-expose-addresses \
; RUN:   -verify-each -S %s | FileCheck %s --implicit-check-not='call void @tenure_'

; CHECK-LABEL: @hashed(
; CHECK:         call void @tenure_expose(
define i32 @hashed(ptr addrspace(1) %object) gc "tenure" {
  %address = ptrtoint ptr addrspace(1) %object to i64
  %hash = trunc i64 %address to i32
  ret i32 %hash
}

; CHECK-LABEL: @ordered(
; CHECK-COUNT-2: call void @tenure_expose(
define i1 @ordered(ptr addrspace(1) %a, ptr addrspace(1) %b) gc "tenure" {
  %left = ptrtoint ptr addrspace(1) %a to i64
  %right = ptrtoint ptr addrspace(1) %b to i64
  %is = icmp ult i64 %left, %right
  ret i1 %is
}

; CHECK-LABEL: @recalled(
; CHECK:         call void @tenure_recover(i64 %number, ptr @tenure.location
define ptr addrspace(1) @recalled(i64 %number) gc "tenure" {
  %object = inttoptr i64 %number to ptr addrspace(1)
  ret ptr addrspace(1) %object
}

; CHECK-LABEL: @harmless(
define ptr addrspace(1) @harmless(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr %out) gc "tenure" {
  %left = ptrtoint ptr addrspace(1) %a to i64
  %right = ptrtoint ptr addrspace(1) %b to i64
  %is.same = icmp eq i64 %left, %right
  store i1 %is.same, ptr %out
  %tag = and i64 %left, 6
  store i64 %tag, ptr %out
  %distance = sub i64 %left, %right
  store i64 %distance, ptr %out
  %bare = and i64 %left, -8
  %untagged = inttoptr i64 %bare to ptr addrspace(1)
  ret ptr addrspace(1) %untagged
}
