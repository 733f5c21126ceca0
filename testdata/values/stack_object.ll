; An object on the stack that is declared as bytes, cast to a reference, and filled by a callee.

@Box = constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
@format = private constant [5 x i8] c"%ld\0A\00"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare void @tenure_collect()
declare i32 @printf(ptr, ...)

define ptr addrspace(1) @box(i64 %n) noinline gc "tenure" {
  %box = call ptr addrspace(1) @tenure.alloc(ptr @Box, i64 0)
  store i64 %n, ptr addrspace(1) %box
  ret ptr addrspace(1) %box
}

define void @churn() noinline gc "tenure" {
  call void @tenure_collect()
  %box = call ptr addrspace(1) @box(i64 -1)
  store volatile i64 -1, ptr addrspace(1) %box
  ret void
}

define void @show(ptr addrspace(1) %box) noinline gc "tenure" {
  %n = load i64, ptr addrspace(1) %box
  call i32 (ptr, ...) @printf(ptr @format, i64 %n)
  ret void
}

define void @fill(ptr addrspace(1) %object) noinline gc "tenure" {
  %box = call ptr addrspace(1) @box(i64 11)
  %field = getelementptr i8, ptr addrspace(1) %object, i64 8
  store ptr addrspace(1) %box, ptr addrspace(1) %field
  ret void
}

define void @inspect(ptr addrspace(1) %object) noinline gc "tenure" {
  call void @churn()
  %field = getelementptr i8, ptr addrspace(1) %object, i64 8
  %box = load ptr addrspace(1), ptr addrspace(1) %field
  call void @show(ptr addrspace(1) %box)
  ret void
}

define i32 @main() gc "tenure" {
  %bytes = alloca [16 x i8], align 8
  %object = addrspacecast ptr %bytes to ptr addrspace(1)
  call void @fill(ptr addrspace(1) %object)
  call void @inspect(ptr addrspace(1) %object)
  ret i32 0
}
