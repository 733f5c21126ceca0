; LLVM's statepoint rewriting misses a reference inside an aggregate value. So each is taken out
; where the aggregate is made, crosses safepoints alone, and is put back where that is used.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-split-aggregates \
; RUN:   -verify-each -S %s | FileCheck %s

%Slice = type { ptr addrspace(1), i64 }

declare void @may_collect() gc "tenure"

; CHECK-LABEL: @pass_on(
; CHECK:         [[START:%.+]] = extractvalue %Slice %slice, 0
; CHECK:         call void @may_collect()
; CHECK:         [[WHOLE:%.+]] = insertvalue %Slice %slice, ptr addrspace(1) [[START]], 0
; CHECK:         ret %Slice [[WHOLE]]
define %Slice @pass_on(%Slice %slice) gc "tenure" {
  call void @may_collect()
  ret %Slice %slice
}
