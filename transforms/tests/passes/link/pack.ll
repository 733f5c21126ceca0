; A packed module has no `gc` names, and each call says what its declaration did. Unpacking gives the
; names back.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-pack -verify-each -S %s -o %t
; RUN: FileCheck %s --implicit-check-not='gc "' <%t
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-unpack -verify-each -S %t \
; RUN:   | FileCheck %s --check-prefix=BACK --implicit-check-not=tenure.unpacked --implicit-check-not=tenure.packed
; RUN: sed 's/"tenure.packed", i32 [0-9]*/"tenure.packed", i32 7/' %t \
; RUN:   | not opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-unpack -disable-output 2>&1 \
; RUN:   | grep 'from another release of Tenure; rebuild it'

; CHECK: @"tenure.unpacked {{.*}}" = external hidden global

; BACK: declare void @managed() gc "tenure"
declare void @managed() gc "tenure"
declare void @leaf() "gc-leaf-function"
declare void @native(ptr addrspace(1)) "tenure-native"

; CHECK-LABEL: define void @caller(
; CHECK-NEXT:    call void @managed() [[MANAGED:#[0-9]+]]
; CHECK-NEXT:    call void @leaf() [[LEAF:#[0-9]+]]
; CHECK-NEXT:    call void @native(ptr addrspace(1) %object) [[NATIVE:#[0-9]+]]
; BACK:        define void @caller({{.*}} gc "tenure"
define void @caller(ptr addrspace(1) %object) gc "tenure" {
  call void @managed()
  call void @leaf()
  call void @native(ptr addrspace(1) %object)
  ret void
}

; CHECK:     define i8 @waits(ptr %flag) [[WAITS:#[0-9]+]]
define i8 @waits(ptr %flag) {
  %value = load volatile i8, ptr %flag
  ret i8 %value
}

; CHECK-DAG: attributes [[MANAGED]] = { "tenure-managed" }
; CHECK-DAG: attributes [[LEAF]] = { "gc-leaf-function" }
; CHECK-DAG: attributes [[NATIVE]] = { "tenure-native" }
; CHECK-DAG: attributes [[WAITS]] = { noinline "tenure-file"=
