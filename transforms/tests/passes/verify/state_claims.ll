; A file states where the references are in each external symbol. A claim is a symbol in a COMDAT
; group named by a hash of its content, so claims that differ fail the link as duplicate symbols.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-state-claims \
; RUN:   -verify-each -S %s | FileCheck %s

; CHECK-DAG: @tenure.must_agree.variable.root = hidden {{.*}}comdat($tenure.claim.
@root = global ptr addrspace(1) null

; CHECK-DAG: @tenure.must_agree.result.identity = hidden {{.*}}comdat($tenure.claim.
; CHECK-DAG: @tenure.must_agree.parameters.identity = hidden {{.*}}comdat($tenure.claim.
define ptr addrspace(1) @identity(ptr addrspace(1) %object) gc "tenure" {
  ret ptr addrspace(1) %object
}
