; A native function's own stack maps stay in LLVM's section, and the managed functions around it
; keep their tables.

; RUN: for level in -O0 -O2; do \
; RUN:   tenure build $level --emit=obj %s -o %t.o && llvm-readelf --stackmap %t.o | FileCheck %s && \
; RUN:   env TENURE_STRESS=1 tenure run $level %s || exit 1; done

; CHECK: Num Functions: 1
; CHECK: Num Records: 2
; CHECK: Record ID: 7,
; CHECK: #3: Constant 100,
; CHECK: Record ID: 8,
; CHECK: #1: ConstantIndex #0 (1099511627776)

@box = constant { ptr, [0 x i32] } zeroinitializer, section "tenure.layout"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)

define ptr addrspace(1) @make(i32 %number) noinline gc "tenure" {
  %box = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  store i32 %number, ptr addrspace(1) %box
  ret ptr addrspace(1) %box
}

define internal void @native() alwaysinline {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 7, i32 0, i64 1, i64 2, i64 100)
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 8, i32 16, ptr null, i32 0, i64 1099511627776)
  ret void
}

define i32 @main() gc "tenure" {
  %first = call ptr addrspace(1) @make(i32 5)
  call void @native()
  %second = call ptr addrspace(1) @make(i32 5)
  %a = load i32, ptr addrspace(1) %first
  %b = load i32, ptr addrspace(1) %second
  %difference = sub i32 %a, %b
  ret i32 %difference
}
