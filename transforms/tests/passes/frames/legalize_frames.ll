; A stack slot that holds references is a root for the whole function. It is zeroed on entry and
; listed for the stack table, and the function gets a frame pointer for the collector's walk.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-legalize-frames \
; RUN:   -verify-each -S %s | FileCheck %s

declare void @fill(ptr, ptr) gc "tenure"

; CHECK:     define void @caller() [[CALLER:#[0-9]+]]
; CHECK:       call void @llvm.memset{{.*}} %references, i8 0, i64 16,
; CHECK:       @llvm.experimental.stackmap({{.*}}, ptr %references,
; CHECK-NOT:   %numbers
; CHECK:       call void @fill(
define void @caller() gc "tenure" {
  %references = alloca [2 x ptr addrspace(1)]
  %numbers = alloca [2 x i64]
  call void @fill(ptr %references, ptr %numbers)
  ret void
}

; A byval argument is copied to such a slot, which is as aligned as the argument.
; CHECK:     define void @callee(
; CHECK:       %pair.copy = alloca <2 x ptr addrspace(1)>, align 16
define void @callee(ptr byval(<2 x ptr addrspace(1)>) %pair) gc "tenure" {
  call void @fill(ptr %pair, ptr null)
  ret void
}

; CHECK:     attributes [[CALLER]] = {{.*}}"frame-pointer"="all"
