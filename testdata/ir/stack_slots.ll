; References in stack memory, in frames of every shape.

declare ptr addrspace(1) @cell(i64)
declare void @safepoint() gc "tenure"
declare ptr addrspace(1) @old_array(i64)
declare void @print(i64)
declare void @show(ptr addrspace(1))
declare void @show_root(ptr) gc "tenure"
declare void @fill_root(ptr, i64) gc "tenure"

%Mixed = type { i64, [3 x { ptr addrspace(1), i32 }] }
%Large = type { ptr addrspace(1), [4 x i64] }

define void @escaped() noinline gc "tenure" {
  %slot = alloca ptr addrspace(1)
  call void @fill_root(ptr %slot, i64 1)
  call void @show_root(ptr %slot)
  ret void
}

; Without its markers the first slot would share memory with the second.
define void @record() noinline gc "tenure" {
  %record = alloca %Mixed
  %later = alloca [7 x i64]
  call void @llvm.lifetime.start.p0(i64 56, ptr %record)
  %slot = getelementptr %Mixed, ptr %record, i64 0, i32 1, i64 2, i32 0
  call void @fill_root(ptr %slot, i64 2)
  call void @show_root(ptr %slot)
  call void @llvm.lifetime.end.p0(i64 56, ptr %record)
  call void @llvm.lifetime.start.p0(i64 56, ptr %later)
  call void @touch(ptr %later)
  call void @llvm.lifetime.end.p0(i64 56, ptr %later)
  ret void
}

define void @touch(ptr %memory) noinline gc "tenure" {
  store volatile i8 1, ptr %memory
  call void @safepoint()
  ret void
}

define ptr addrspace(1) @dynamic_frame(ptr addrspace(1) %kept, i64 %size) noinline gc "tenure" {
  %bytes = alloca i8, i64 %size
  call void @touch(ptr %bytes)
  ret ptr addrspace(1) %kept
}

; Prints the slot's misalignment.
define ptr addrspace(1) @realigned_frame(ptr addrspace(1) %kept, i64 %size) noinline gc "tenure" {
  %bytes = alloca i8, i64 %size
  %aligned = alloca ptr addrspace(1), align 256
  call void @touch(ptr %bytes)
  call void @fill_root(ptr %aligned, i64 4)
  call void @show_root(ptr %aligned)
  %address = ptrtoint ptr %aligned to i64
  call void @print_misalignment(i64 %address)
  ret ptr addrspace(1) %kept
}

define void @print_misalignment(i64 %address) noinline optnone {
  %low = and i64 %address, 255
  call void @print(i64 %low)
  ret void
}

; Each round frees its array, and the one before the loop stays.
define void @variable_length(i64 %length) noinline gc "tenure" {
entry:
  %outer = alloca ptr addrspace(1), i64 %length
  call void @fill_root(ptr %outer, i64 8)
  br label %loop
loop:
  %i = phi i64 [ 6, %entry ], [ %next, %loop ]
  %top = call ptr @llvm.stacksave.p0()
  %inner = alloca { i64, ptr addrspace(1) }, i64 %i, align 64
  %last = getelementptr { i64, ptr addrspace(1) }, ptr %inner, i64 5, i32 1
  call void @fill_root(ptr %last, i64 %i)
  call void @show_root(ptr %last)
  call void @llvm.stackrestore.p0(ptr %top)
  call void @safepoint()
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  call void @show_root(ptr %outer)
  ret void
}

define void @untyped(i64 %index) noinline gc "tenure" {
  %bytes = alloca [32 x i8], align 8
  %slot = getelementptr i8, ptr %bytes, i64 %index
  %cell = call ptr addrspace(1) @cell(i64 9)
  store volatile ptr addrspace(1) %cell, ptr %slot
  call void @safepoint()
  %again = load volatile ptr addrspace(1), ptr %slot
  call void @show(ptr addrspace(1) %again)
  ret void
}

define void @by_value(ptr byval(%Large) %copy) noinline gc "tenure" {
  call void @safepoint()
  call void @show_root(ptr %copy)
  store ptr addrspace(1) null, ptr %copy
  ret void
}

define void @by_aligned_value(i64 %pad, ptr byval(%Large) align 64 %copy) noinline gc "tenure" {
  call void @safepoint()
  call void @show_root(ptr %copy)
  ret void
}

define void @result_in_memory(ptr sret(%Large) %result, i64 %n) noinline gc "tenure" {
  call void @fill_root(ptr %result, i64 %n)
  ret void
}

define void @on_the_stack(i64, i64, i64, i64, i64, i64, i64, i64, i64 %n, ptr addrspace(1) %last) noinline gc "tenure" {
  call void @safepoint()
  call void @show(ptr addrspace(1) %last)
  call void @print(i64 %n)
  ret void
}

define void @dirty_the_stack() noinline gc "tenure" {
  %bytes = alloca [1024 x i8]
  call void @llvm.memset.p0.i64(ptr %bytes, i8 -2, i64 1024, i1 true)
  ret void
}

; Nothing here collects, and the slot is never set.
define void @copy_unset(ptr addrspace(1) %to, i64 %index) noinline gc "tenure" {
  %slots = alloca [8 x ptr addrspace(1)]
  %slot = getelementptr ptr addrspace(1), ptr %slots, i64 %index
  %unset = load volatile ptr addrspace(1), ptr %slot
  store ptr addrspace(1) %unset, ptr addrspace(1) %to
  ret void
}

define void @unset() gc "tenure" {
  %array = call ptr addrspace(1) @old_array(i64 1)
  call void @dirty_the_stack()
  call void @copy_unset(ptr addrspace(1) %array, i64 1)
  call void @safepoint()
  %stored = load ptr addrspace(1), ptr addrspace(1) %array
  %is_null = icmp eq ptr addrspace(1) %stored, null
  %bit = zext i1 %is_null to i64
  call void @print(i64 %bit)
  ret void
}

define i32 @main() gc "tenure" {
  %large = alloca %Large, align 64
  call void @escaped()
  call void @record()
  %three = call ptr addrspace(1) @cell(i64 3)
  %dynamic = call ptr addrspace(1) @dynamic_frame(ptr addrspace(1) %three, i64 100)
  call void @show(ptr addrspace(1) %dynamic)
  %five = call ptr addrspace(1) @cell(i64 5)
  %realigned = call ptr addrspace(1) @realigned_frame(ptr addrspace(1) %five, i64 40)
  call void @show(ptr addrspace(1) %realigned)
  call void @variable_length(i64 3)
  call void @untyped(i64 16)

  call void @result_in_memory(ptr sret(%Large) %large, i64 10)
  %eleven = call ptr addrspace(1) @cell(i64 11)
  call void @by_value(ptr byval(%Large) %large)
  call void @by_aligned_value(i64 0, ptr byval(%Large) align 64 %large)
  call void @show(ptr addrspace(1) %eleven)
  %twelve = call ptr addrspace(1) @cell(i64 12)
  call void @on_the_stack(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 13, ptr addrspace(1) %twelve)
  call void @show(ptr addrspace(1) %twelve)
  call void @unset()
  ret i32 0
}
