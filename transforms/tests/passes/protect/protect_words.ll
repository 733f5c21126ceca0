; Words stay whole, and their memory keeps its type and its tag.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-normalize,tenure-protect-words \
; RUN:   -pass-remarks-missed=tenure -verify-each -S %s 2>%t | FileCheck %s
; RUN: grep -c 'a tag may be written after its payload' %t | grep -x 1

target triple = "x86_64-unknown-linux-gnu"

%Option = type { [0 x ptr addrspace(1)], [0 x { { i32 }, { [1 x {}], { i32, ptr addrspace(1) } } }], i32, i64 }

; CHECK: @llvm.compiler.used = {{.*}}@global
@global = internal global %Option zeroinitializer
@layout = constant { ptr, [0 x %Option] } zeroinitializer, section "tenure.layout"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)

; CHECK-LABEL: @local(
; CHECK:         store ptr %{{.*}}, ptr %payload
; CHECK:         load i8, ptr %payload
define i8 @local(i64 %word) gc "tenure" {
  %slot = alloca %Option
  %payload = getelementptr %Option, ptr %slot, i64 0, i32 3
  store i64 %word, ptr %payload
  %flag = load i8, ptr %payload
  ret i8 %flag
}

; CHECK-LABEL: @tag_first(
; CHECK-NEXT:    @tenure.alloc
; CHECK-NEXT:    call void @"tenure.escape
define void @tag_first(i64 %word) gc "tenure" {
  %option = call ptr addrspace(1) @tenure.alloc(ptr @layout, i64 0)
  store i32 1, ptr addrspace(1) %option
  call i8 @local(i64 0)
  %payload = getelementptr %Option, ptr addrspace(1) %option, i64 0, i32 3
  store i64 %word, ptr addrspace(1) %payload
  ret void
}

define void @tag_late(i64 %word) gc "tenure" {
  store i64 %word, ptr getelementptr (%Option, ptr @global, i64 0, i32 3)
  call i8 @local(i64 0)
  store i32 1, ptr @global
  ret void
}
