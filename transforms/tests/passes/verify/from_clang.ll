; clang cannot emit a `gc` name, so the plugin leaves an annotation, which becomes one here. A
; function that clang made itself has no annotation, and gets the name if it handles references.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-from-clang \
; RUN:   -verify-each -S %s | FileCheck %s

@text = private constant [27 x i8] c"tenure.attribute-gc:tenure\00", section "llvm.metadata"
@managed = private constant [15 x i8] c"tenure.managed\00", section "llvm.metadata"
@llvm.global.annotations = appending global [2 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @annotated, ptr @text, ptr null, i32 1, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @annotated, ptr @managed, ptr null, i32 1, ptr null }
], section "llvm.metadata"
; CHECK-NOT: llvm.metadata

; CHECK: define void @annotated() gc "tenure" {
define void @annotated() {
  ret void
}

; CHECK: define ptr addrspace(1) @implicit_member({{.*}}) gc "tenure" {
define ptr addrspace(1) @implicit_member(ptr %this) {
  %field = load ptr addrspace(1), ptr %this
  ret ptr addrspace(1) %field
}

; CHECK: define void @native() {
define void @native() {
  ret void
}
