; A NaN box that is a double, a variant, and an object of nothing but ambiguous words.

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

%Boxed = type { [0 x ptr addrspace(1)], [0 x [u0xFFFF000000000000 x [u0x7FF9000000000000 x {}]]], double }
%Some = type { [1 x {}], { i32, ptr addrspace(1) } }
%Option = type { [0 x ptr addrspace(1)], [0 x { { i32 }, %Some }], i32, i64 }
%Word = type { [0 x ptr addrspace(1)], i64 }
%Holder = type { %Boxed, %Option }

@Holder = constant { ptr, [0 x %Holder] } zeroinitializer, section "tenure.layout"
@Words = constant { ptr, [0 x [0 x %Word]] } zeroinitializer, section "tenure.layout"

define double @make_boxed(i64 %n) noinline gc "tenure" {
  %box = call ptr addrspace(1) @box(i64 %n)
  %address = ptrtoint ptr addrspace(1) %box to i64
  %bits = or i64 %address, u0x7FF9000000000000
  %boxed = bitcast i64 %bits to double
  ret double %boxed
}

define void @show_boxed(double %boxed) gc "tenure" {
  call void @churn()
  %bits = bitcast double %boxed to i64
  %address = and i64 %bits, u0x0000FFFFFFFFFFFF
  %box = inttoptr i64 %address to ptr addrspace(1)
  call void @show(ptr addrspace(1) %box)
  ret void
}

define i32 @main() gc "tenure" {
  %holder = call ptr addrspace(1) @tenure.alloc(ptr @Holder, i64 0)
  %words = call ptr addrspace(1) @tenure.alloc(ptr @Words, i64 4)
  call void @churn()
  %one = call double @make_boxed(i64 1)
  store volatile double %one, ptr addrspace(1) %holder

  %two = call ptr addrspace(1) @box(i64 2)
  %tag = getelementptr %Holder, ptr addrspace(1) %holder, i64 0, i32 1, i32 2
  %payload = getelementptr %Holder, ptr addrspace(1) %holder, i64 0, i32 1, i32 3
  store i32 1, ptr addrspace(1) %tag
  store volatile ptr addrspace(1) %two, ptr addrspace(1) %payload

  %three = call double @make_boxed(i64 3)
  %last = getelementptr %Word, ptr addrspace(1) %words, i64 3
  store volatile double %three, ptr addrspace(1) %last

  %four = call double @make_boxed(i64 4)
  call void @churn()
  %first = load volatile double, ptr addrspace(1) %holder
  call void @show_boxed(double %first)
  %second = load volatile ptr addrspace(1), ptr addrspace(1) %payload
  call void @show(ptr addrspace(1) %second)
  %third = load volatile double, ptr addrspace(1) %last
  call void @show_boxed(double %third)
  call void @show_boxed(double %four)
  ret i32 0
}
