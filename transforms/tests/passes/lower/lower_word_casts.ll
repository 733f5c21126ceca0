; A word's casts to and from a reference are LLVM's own again.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-lower-word-casts -verify-each -S %s | \
; RUN:   FileCheck %s --implicit-check-not=word_cast:

declare i64 @"tenure.word_cast:i64 (ptr addrspace(1))"(ptr addrspace(1))
declare ptr addrspace(1) @"tenure.word_cast:ptr addrspace(1) (i64)"(i64)

; CHECK-LABEL: @there_and_back(
; CHECK-NEXT:    [[WORD:%.*]] = ptrtoint ptr addrspace(1) %object to i64
; CHECK-NEXT:    inttoptr i64 [[WORD]] to ptr addrspace(1)
define ptr addrspace(1) @there_and_back(ptr addrspace(1) %object) gc "tenure" {
  %word = call i64 @"tenure.word_cast:i64 (ptr addrspace(1))"(ptr addrspace(1) %object)
  %back = call ptr addrspace(1) @"tenure.word_cast:ptr addrspace(1) (i64)"(i64 %word)
  ret ptr addrspace(1) %back
}
