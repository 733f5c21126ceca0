; To LLVM a cast is pure, so it would reuse an object's address across a safepoint. Each cast
; becomes something that stays right when the object moves.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-protect-addresses \
; RUN:   -verify-each -S %s | FileCheck %s

; An address becomes an operation with a side effect, which stays where it is.
; CHECK-LABEL: @address(
; CHECK:         [[ADDRESS:%.+]] = call i64 @"tenure.address{{.*}}"(ptr addrspace(1) %object)
; CHECK:         ret i64 [[ADDRESS]]
define i64 @address(ptr addrspace(1) %object) gc "tenure" {
  %address = ptrtoint ptr addrspace(1) %object to i64
  ret i64 %address
}

; A difference becomes one pure operation, since both ends move together.
; CHECK-LABEL: @length(
; CHECK:         call i64 @"tenure.difference{{.*}}"(ptr addrspace(1) %end, ptr addrspace(1) %start)
define i64 @length(ptr addrspace(1) %start, ptr addrspace(1) %end) gc "tenure" {
  %low = ptrtoint ptr addrspace(1) %start to i64
  %high = ptrtoint ptr addrspace(1) %end to i64
  %length = sub i64 %high, %low
  ret i64 %length
}

; An access through an address becomes one through the reference.
; CHECK-LABEL: @access(
; CHECK:         load i64, ptr addrspace(1) %object
define i64 @access(ptr addrspace(1) %object) gc "tenure" {
  %address = addrspacecast ptr addrspace(1) %object to ptr
  %value = load i64, ptr %address
  ret i64 %value
}
