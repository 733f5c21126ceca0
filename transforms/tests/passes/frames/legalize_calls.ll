; A native call goes through a thunk that leaves managed code for its duration, so that other
; threads can collect meanwhile. A leaf is marked as one, and a managed call stays as it is.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-legalize-calls \
; RUN:   -verify-each -S %s | FileCheck %s

declare void @sync()
declare i64 @strlen(ptr)
declare void @managed() gc "tenure"

; CHECK-LABEL: define void @caller(
; CHECK-NEXT:    call void @tenure.native.sync()
; CHECK-NEXT:    call i64 @strlen(ptr %text) [[LEAF:#[0-9]+]]
; CHECK-NEXT:    call void @managed(){{$}}
define void @caller(ptr %text) gc "tenure" {
  call void @sync()
  call i64 @strlen(ptr %text)
  call void @managed()
  ret void
}

; The thunk records where the managed frames end. Afterwards it waits if a collection is under way.
; CHECK-LABEL: define internal void @tenure.native.sync(
; CHECK:         [[FRAME:%.+]] = call ptr @llvm.frameaddress
; CHECK:         store atomic ptr [[FRAME]],
; CHECK:         call void @sync()
; CHECK:         store atomic i64 0,
; CHECK:         br i1
; CHECK:         call void @tenure_park(ptr [[FRAME]])

; CHECK: attributes [[LEAF]] = {{.*}}"gc-leaf-function"
