; A program for collector.c. It has plain loads and stores, and no barriers. It prints 499500 three
; times, and each number depends on one of the barriers.

target triple = "x86_64-unknown-linux-gnu"

module asm ".globl __LLVM_StackMaps"

%Object = type { ptr, i64, i64, [0 x ptr addrspace(1)] }

@format = private constant [5 x i8] c"%ld\0A\00"

declare noalias ptr addrspace(1) @allocate(i64 %length, i64 %number)
declare void @replace(ptr addrspace(1), ptr addrspace(1)) "gc-leaf-function"
declare i32 @printf(ptr, ...) "gc-leaf-function"

define internal ptr addrspace(1) @slot(ptr addrspace(1) %object, i64 %index) gc "statepoint-example" {
  %slot = getelementptr inbounds %Object, ptr addrspace(1) %object, i64 0, i32 3, i64 %index
  ret ptr addrspace(1) %slot
}

define void @copy(ptr addrspace(1) noalias %to, ptr addrspace(1) noalias %from, i64 %count) noinline gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %from, i64 %i
  %target = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %to, i64 %i
  %element = load ptr addrspace(1), ptr addrspace(1) %source
  store ptr addrspace(1) %element, ptr addrspace(1) %target
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @print_sum(ptr addrspace(1) %table) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more.sum, %loop ]
  %slot = call ptr addrspace(1) @slot(ptr addrspace(1) %table, i64 %i)
  %box = load ptr addrspace(1), ptr addrspace(1) %slot
  %field = getelementptr inbounds %Object, ptr addrspace(1) %box, i64 0, i32 2
  %number = load i64, ptr addrspace(1) %field
  %more.sum = add i64 %sum, %number
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 1000
  br i1 %more, label %loop, label %exit
exit:
  call i32 (ptr, ...) @printf(ptr @format, i64 %more.sum)
  ret void
}

define i32 @main() gc "statepoint-example" {
entry:
  %stored = call ptr addrspace(1) @allocate(i64 1000, i64 0)
  %copied = call ptr addrspace(1) @allocate(i64 1000, i64 0)
  %replaced = call ptr addrspace(1) @allocate(i64 1000, i64 0)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]

  ; A young box is stored in an old table.
  %a = call ptr addrspace(1) @allocate(i64 0, i64 %i)
  %a.slot = call ptr addrspace(1) @slot(ptr addrspace(1) %stored, i64 %i)
  store ptr addrspace(1) %a, ptr addrspace(1) %a.slot

  ; A young object that is its own element is copied to one.
  %b = call ptr addrspace(1) @allocate(i64 1, i64 %i)
  %b.own = call ptr addrspace(1) @slot(ptr addrspace(1) %b, i64 0)
  store ptr addrspace(1) %b, ptr addrspace(1) %b.own
  %b.slot = call ptr addrspace(1) @slot(ptr addrspace(1) %copied, i64 %i)
  call void @copy(ptr addrspace(1) %b.slot, ptr addrspace(1) %b.own, i64 1)

  ; A box in a table is replaced.
  %c = call ptr addrspace(1) @allocate(i64 0, i64 -1)
  %c.slot = call ptr addrspace(1) @slot(ptr addrspace(1) %replaced, i64 %i)
  store ptr addrspace(1) %c, ptr addrspace(1) %c.slot
  %d = call ptr addrspace(1) @allocate(i64 0, i64 %i)
  call void @replace(ptr addrspace(1) %c, ptr addrspace(1) %d)

  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 1000
  br i1 %more, label %loop, label %exit
exit:
  call void @print_sum(ptr addrspace(1) %stored)
  call void @print_sum(ptr addrspace(1) %copied)
  call void @print_sum(ptr addrspace(1) %replaced)
  ret i32 0
}
