; A sum type that is a tag and an array of words, with no mark: by value, in the heap and in a global.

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

%Enum = type { i32, [1 x i64] }

@Enums = constant { ptr, [0 x [0 x %Enum]] } zeroinitializer, section "tenure.layout"
@global = internal global %Enum zeroinitializer

define %Enum @wrap(i64 %n) noinline gc "tenure" {
  %slot = alloca %Enum
  %box = call ptr addrspace(1) @box(i64 %n)
  store i32 1, ptr %slot
  %payload = getelementptr %Enum, ptr %slot, i32 0, i32 1
  store ptr addrspace(1) %box, ptr %payload
  %whole = load %Enum, ptr %slot
  ret %Enum %whole
}

define void @unwrap(%Enum %enum) gc "tenure" {
  %slot = alloca %Enum
  store %Enum %enum, ptr %slot
  call void @churn()
  %payload = getelementptr %Enum, ptr %slot, i32 0, i32 1
  %box = load ptr addrspace(1), ptr %payload
  call void @show(ptr addrspace(1) %box)
  ret void
}

define i32 @main() gc "tenure" {
  %enums = call ptr addrspace(1) @tenure.alloc(ptr @Enums, i64 2)
  call void @churn()
  %first = call %Enum @wrap(i64 1)
  %second = call %Enum @wrap(i64 2)
  %element = getelementptr %Enum, ptr addrspace(1) %enums, i64 1
  store volatile %Enum %second, ptr addrspace(1) %element
  %third = call %Enum @wrap(i64 3)
  store volatile %Enum %third, ptr @global
  call void @unwrap(%Enum %first)
  %from.heap = load volatile %Enum, ptr addrspace(1) %element
  call void @unwrap(%Enum %from.heap)
  %from.global = load volatile %Enum, ptr @global
  call void @unwrap(%Enum %from.global)
  ret i32 0
}
