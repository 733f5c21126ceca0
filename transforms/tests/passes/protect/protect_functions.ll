; Sets the terms on which LLVM's optimizer may work on managed code.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-protect-functions \
; RUN:   -verify-each -S %s | FileCheck %s

; It may not turn references into integers.
; CHECK: target datalayout = "{{.*}}ni:1"

; It may not invent calls of the C library.
; CHECK: define void @managed() [[MANAGED:#[0-9]+]] gc "tenure"
define void @managed() gc "tenure" {
  ret void
}

; It may not inline managed code into native code.
; CHECK-LABEL: define void @native(
; CHECK-NEXT:    call void @managed() [[CALL:#[0-9]+]]
define void @native() {
  call void @managed()
  ret void
}

; It may delete an object that nothing reads.
; CHECK: declare {{.*}}noalias {{.*}}@tenure.alloc({{.*}}) [[ALLOC:#[0-9]+]]
declare ptr addrspace(1) @tenure.alloc(ptr, i64)

; CHECK-DAG: attributes [[MANAGED]] = {{.*}}"no-builtins"
; CHECK-DAG: attributes [[CALL]] = {{.*}}noinline
; CHECK-DAG: attributes [[ALLOC]] = {{.*}}allockind("alloc,zeroed")
