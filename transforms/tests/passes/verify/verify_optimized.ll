; The verifier follows values within one function, so it runs again after the optimizer. Here each
; function passes alone, and inlining joins the two halves of the fault.
;
; RUN: not opt -load-pass-plugin=%{tenure-passes.so} \
; RUN:   -passes='tenure-protect-addresses,cgscc(inline),tenure-verify<optimized>' \
; RUN:   -verify-each -S %s 2>&1 | FileCheck %s --implicit-check-not=error:

declare void @may_collect() gc "tenure"

define internal ptr @address_of(ptr addrspace(1) %object) gc "tenure" {
  %raw = addrspacecast ptr addrspace(1) %object to ptr
  ret ptr %raw
}

; CHECK: error: {{.*}}'stale': the address of an object is used after the collector may have moved
; CHECK: note: this call may collect
define i64 @stale(ptr addrspace(1) %object) gc "tenure" {
  %address = call ptr @address_of(ptr addrspace(1) %object)
  call void @may_collect()
  %value = load i64, ptr %address
  ret i64 %value
}
