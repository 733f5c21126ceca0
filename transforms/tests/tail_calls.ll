; A guaranteed tail call is made a musttail one, so that the optimizer keeps it last.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-protect-functions -S %s | FileCheck %s

declare tailcc void @managed() gc "tenure"
declare tailcc void @leaf() "gc-leaf-function"

; CHECK: musttail call tailcc void @managed
define tailcc void @to_managed() gc "tenure" {
  tail call tailcc void @managed()
  ret void
}

; CHECK: musttail call tailcc void @leaf
define tailcc void @to_leaf() gc "tenure" {
  tail call tailcc void @leaf()
  ret void
}
