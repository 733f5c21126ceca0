; A layout's type becomes the table that the collector reads, and a static object gets a header.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-lower-layouts \
; RUN:   -verify-each -S %s | FileCheck %s

%Node = type { i64, ptr addrspace(1), ptr addrspace(1) }

; The references form one run: at offset 8, with stride 8, there are 2, and they are not interior.
; CHECK-DAG: @Node.layout = {{.*}}[4 x i32] [i32 8, i32 8, i32 2, i32 0]
@Node.layout = constant { ptr, [0 x %Node] } zeroinitializer, section "tenure.layout"

; The header points to a layout, and the symbol to the payload behind it.
; CHECK-DAG: [[CELL:@.+]] = internal addrspace(1) constant {{.*}}ptr @{{.+}}, i64 42 }
; CHECK-DAG: @answer = {{.*}}alias i64, getelementptr {{.*}}[[CELL]],
@answer = addrspace(1) constant i64 42

define void @managed() gc "tenure" {
  ret void
}
