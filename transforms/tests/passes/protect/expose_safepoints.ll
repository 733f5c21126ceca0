; A collection runs the program's trace functions, which may use any memory. So the optimizer must
; not take a call during which one can happen to be pure.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-expose-safepoints \
; RUN:   -verify-each -S %s | FileCheck %s

; The front end's promise is dropped.
; CHECK: declare i64 @pure() gc "tenure"
declare i64 @pure() memory(none) gc "tenure"

; LLVM is told not to use what it knows of the C library.
; CHECK: declare ptr @calloc(i64, i64) [[LIBRARY:#[0-9]+]]
declare ptr @calloc(i64, i64)

; A native body gets an operation with no code, from which LLVM can infer nothing.
; CHECK-LABEL: define void @native(
; CHECK-NEXT:    call void @"tenure.may_stop
define void @native() {
  ret void
}

; A leaf is no safepoint, and keeps its promise.
; CHECK: declare i64 @leaf() [[LEAF:#[0-9]+]]
declare i64 @leaf() memory(none) "gc-leaf-function"

define void @caller() gc "tenure" {
  call i64 @pure()
  call ptr @calloc(i64 1, i64 8)
  call void @native()
  call i64 @leaf()
  ret void
}

; CHECK-DAG: attributes [[LIBRARY]] = {{.*}}nobuiltin
; CHECK-DAG: attributes [[LEAF]] = {{.*}}memory(none)
