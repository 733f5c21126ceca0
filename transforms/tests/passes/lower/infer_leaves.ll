; A call of a managed function that cannot collect is marked as a leaf.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-infer-leaves -pass-remarks=tenure \
; RUN:   -verify-each -S %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark <%t

declare void @tenure.safepoint()
declare void @tenure_check_store() "gc-leaf-function"

define internal void @computes() gc "tenure" {
  ret void
}

; REMARK: remark: {{.*}} this call is no safepoint, since 'computes' cannot collect
define internal void @calls_that() gc "tenure" {
  call void @computes()
  ret void
}

define internal void @polls() gc "tenure" {
  call void @tenure.safepoint()
  ret void
}

define internal void @checks() gc "tenure" {
  call void @tenure_check_store()
  ret void
}

define weak_odr dso_local void @replaceable() gc "tenure" {
  ret void
}

define void @interposable() gc "tenure" {
  ret void
}

; A loop may rely on this call for its poll.
define internal void @native() {
  ret void
}

; REMARK: remark: {{.*}} 'calls_that' cannot collect
; CHECK-LABEL: @caller(
; CHECK-NEXT:    call void @calls_that() [[LEAF:#[0-9]+]]
; CHECK-NEXT:    call void @polls(){{$}}
; CHECK-NEXT:    call void @checks(){{$}}
; CHECK-NEXT:    call void @replaceable(){{$}}
; CHECK-NEXT:    call void @interposable(){{$}}
; CHECK-NEXT:    call void @native(){{$}}
; CHECK:       attributes [[LEAF]] = { "gc-leaf-function" }
define void @caller() gc "tenure" {
  call void @calls_that()
  call void @polls()
  call void @checks()
  call void @replaceable()
  call void @interposable()
  call void @native()
  ret void
}
