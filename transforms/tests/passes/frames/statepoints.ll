; Each call that may collect becomes a statepoint, which lists the live references. After it the
; code uses their relocated values.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-statepoints \
; RUN:   -verify-each -S %s | FileCheck %s

declare void @may_collect() gc "tenure"
declare void @leaf() "gc-leaf-function"

; The pointer to the field is derived again from its moved base. The leaf's call stays as it is.
; CHECK-LABEL: @read(
; CHECK:         [[POINT:%.+]] = call token {{.*}}.gc.statepoint{{.*}} @may_collect,
; CHECK-SAME:      "gc-live"(ptr addrspace(1) %object)
; CHECK:         [[MOVED:%.+]] = call {{.*}}.gc.relocate{{.*}}(token [[POINT]],
; CHECK:         [[FIELD:%.+]] = getelementptr i64, ptr addrspace(1) [[MOVED]], i64 1
; CHECK:         call void @leaf()
; CHECK:         load i64, ptr addrspace(1) [[FIELD]]
define i64 @read(ptr addrspace(1) %object) gc "tenure" {
  %field = getelementptr i64, ptr addrspace(1) %object, i64 1
  call void @may_collect()
  call void @leaf()
  %value = load i64, ptr addrspace(1) %field
  ret i64 %value
}
