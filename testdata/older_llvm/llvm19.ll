; What a front end on LLVM 19 may write: sizes as products, and attributes that have since changed.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%Wide = type { i64, i128 }

@layout = constant { ptr, [0 x [0 x i8]] } zeroinitializer, section "tenure.layout"
@format = private constant [5 x i8] c"%ld\0A\00"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare i64 @tenure.length(ptr addrspace(1))
declare void @tenure_collect()
declare i32 @printf(ptr nocapture readonly, ...)

define i64 @length(ptr addrspace(1) nocapture %array) noinline gc "tenure" {
  call void @tenure_collect()
  %length = call i64 @tenure.length(ptr addrspace(1) %array)
  ret i64 %length
}

define i32 @main() gc "tenure" {
  %array = call ptr addrspace(1) @tenure.alloc(ptr @layout, i64 mul nuw (i64 ptrtoint (ptr getelementptr (%Wide, ptr null, i32 1) to i64), i64 5))
  %length = call i64 @length(ptr addrspace(1) %array)
  call i32 (ptr, ...) @printf(ptr @format, i64 %length)
  ret i32 0
}
