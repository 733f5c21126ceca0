; A managed module that names no target gets x86-64 Linux and its data layout, so that the offsets
; in layouts are the code generator's. The `ni:` part of the stated layout is kept.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-set-target \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK: target datalayout = "e-{{.*}}-i64:64-{{.*}}-ni:1"
; CHECK: target triple = "x86_64-{{.*}}linux-gnu"
target datalayout = "ni:1"

define void @managed() gc "tenure" {
  ret void
}
