; The verifier refuses what could not be compiled correctly, and says where and why. An object's
; address, for one, is good only until the next safepoint.
;
; RUN: not opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-verify \
; RUN:   -verify-each -S %s 2>&1 | FileCheck %s --implicit-check-not=error:

declare void @may_collect() gc "tenure"

; CHECK: error: {{.*}}'stale': the address of an object is used after the collector may have moved
; CHECK: note: this call may collect
; CHECK: note: the address is taken here; keep the reference, or pin the object
define i64 @stale(ptr addrspace(1) %object) gc "tenure" {
  %address = addrspacecast ptr addrspace(1) %object to ptr
  call void @may_collect()
  %value = load i64, ptr %address
  ret i64 %value
}

; This one is accepted: the collector updates the reference, and the address is taken afterwards.
define i64 @fresh(ptr addrspace(1) %object) gc "tenure" {
  call void @may_collect()
  %address = addrspacecast ptr addrspace(1) %object to ptr
  %value = load i64, ptr %address
  ret i64 %value
}
