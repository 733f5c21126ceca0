; A function whose callers are known copies its byval argument itself.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-protect-by-value -verify-each -S %s | FileCheck %s
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -O2 -S %s | FileCheck %s --check-prefix=INLINED

%Value = type { i64, i64, ptr addrspace(1) }

; CHECK-LABEL: define internal ptr addrspace(1) @known(ptr align 8 %value)
; CHECK-NEXT:    %value.copy = alloca %Value
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr align 8 %value.copy, ptr align 8 %value, i64 24
; CHECK-NEXT:    getelementptr %Value, ptr %value.copy
define internal ptr addrspace(1) @known(ptr byval(%Value) align 8 %value) gc "tenure" {
  %field = getelementptr %Value, ptr %value, i64 0, i32 2
  %object = load ptr addrspace(1), ptr %field
  ret ptr addrspace(1) %object
}

; Other files still pass it by value.
; CHECK-LABEL: define dso_local void @shared(ptr byval(%Value) align 8 %value)
define dso_local void @shared(ptr byval(%Value) align 8 %value) gc "tenure" {
  store i64 0, ptr %value
  ret void
}

; CHECK-LABEL: @caller(
; CHECK-NEXT:    call void @shared.1(ptr align 8 %value)
; CHECK-NEXT:    = call ptr addrspace(1) @known(ptr align 8 %value)
; INLINED-LABEL: define {{.*}} @caller(
; INLINED-NOT:   call {{.*}}@{{known|shared}}
; INLINED:       {{^}}}
define ptr addrspace(1) @caller(ptr %value) gc "tenure" {
  call void @shared(ptr byval(%Value) align 8 %value)
  %object = tail call ptr addrspace(1) @known(ptr byval(%Value) align 8 %value)
  ret ptr addrspace(1) %object
}
