; The last pass lists the globals that hold references as roots, adds a constructor that registers
; them with the runtime, and marks the module as lowered.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-register-image \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK:       = private global [1 x {{.*}} { ptr @root, {{.*}} section "tenure_roots_v3"
; CHECK-NOT:   ptr @number
@root = global ptr addrspace(1) null
@number = global i64 0

define void @managed() gc "tenure" {
  ret void
}

; CHECK:       @llvm.global_ctors = {{.*}}ptr @tenure.register,
; CHECK-LABEL: define internal void @tenure.register(
; CHECK-NEXT:    call void @tenure_register_image(
; CHECK:       !"tenure.lowered"
