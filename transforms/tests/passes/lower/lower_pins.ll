; A scoped pin becomes a store to a word of the frame that pins what it holds, and unpinning stores
; null there. So a pin takes no lock, and ends with its frame.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-lower-pins \
; RUN:   -verify-each -S %s | FileCheck %s

declare ptr @tenure.pin(ptr, ptr addrspace(1))
declare void @tenure.unpin(ptr)
declare void @use(ptr)

; CHECK-LABEL: @lend(
; CHECK:         call void @"tenure.pin_slot
; CHECK:         [[ADDRESS:%.+]] = addrspacecast ptr addrspace(1) %object to ptr
; CHECK:         store volatile ptr [[ADDRESS]], ptr [[WORD:%[^,]+]]
; CHECK:         call void @use(ptr [[ADDRESS]])
; CHECK:         store volatile ptr null, ptr [[WORD]]
define void @lend(ptr addrspace(1) %object) gc "tenure" {
  %slot = alloca ptr
  %address = call ptr @tenure.pin(ptr %slot, ptr addrspace(1) %object)
  call void @use(ptr %address)
  call void @tenure.unpin(ptr %slot)
  ret void
}
