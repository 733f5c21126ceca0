; Lowered IR may go through LLVM's optimizer once more, as when clang compiles its own bitcode. A
; reference is still read back from the frame after a call.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -O2 %s \
; RUN:   | opt -load-pass-plugin=%{tenure-passes.so} -O2 -S | FileCheck %s

declare void @may_collect() gc "tenure"

; CHECK-LABEL: @keeps(
; CHECK:         statepoint{{.*}}@may_collect
; CHECK-NEXT:    [[MOVED:%.*]] = load volatile ptr addrspace(1), ptr %spills
; CHECK-NEXT:    store i64 42, ptr addrspace(1) [[MOVED]]
define void @keeps(ptr addrspace(1) %object) gc "tenure" {
  call void @may_collect()
  store i64 42, ptr addrspace(1) %object
  ret void
}
