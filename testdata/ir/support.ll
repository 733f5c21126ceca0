; What the programs in this folder share. It is a module of its own, so that the optimizer cannot see
; through it.

@cell.layout = constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
@array.layout = constant { ptr, [0 x [0 x ptr addrspace(1)]] } zeroinitializer, section "tenure.layout"
@words.layout = constant { ptr, [0 x [0 x i64]] } zeroinitializer, section "tenure.layout"
@format = private constant [5 x i8] c"%ld\0A\00"
@sink = global ptr addrspace(1) null

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare void @tenure_collect()
declare i32 @printf(ptr, ...)

; A new object that holds %value.
define ptr addrspace(1) @cell(i64 %value) gc "tenure" {
  %cell = call ptr addrspace(1) @tenure.alloc(ptr @cell.layout, i64 0)
  store i64 %value, ptr addrspace(1) %cell
  ret ptr addrspace(1) %cell
}

; A new array of %length integers: %first, %first + 1, and so on.
define ptr addrspace(1) @count_from(i64 %first, i64 %length) gc "tenure" {
entry:
  %words = call ptr addrspace(1) @tenure.alloc(ptr @words.layout, i64 %length)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i64, ptr addrspace(1) %words, i64 %i
  %value = add i64 %first, %i
  store i64 %value, ptr addrspace(1) %slot
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %done
done:
  ret ptr addrspace(1) %words
}

; An array of %length nulls that has survived a collection.
define ptr addrspace(1) @old_array(i64 %length) gc "tenure" {
  %array = call ptr addrspace(1) @tenure.alloc(ptr @array.layout, i64 %length)
  call void @tenure_collect()
  ret ptr addrspace(1) %array
}

; Overwrites the start of the nursery, where stale pointers would point.
define void @scribble() gc "tenure" {
  %junk = call ptr addrspace(1) @count_from(i64 -9999, i64 1024)
  store ptr addrspace(1) %junk, ptr @sink
  ret void
}

; Moves every young object.
define void @safepoint() gc "tenure" {
  call void @tenure_collect()
  call void @scribble()
  ret void
}

; Fills the nursery once over. A minor collection, unlike a full one, relies on the store barrier.
define void @minor_collection() gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @scribble()
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 300
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @print(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}

; Prints the integer that %pointer addresses, or -1 for null.
define void @show(ptr addrspace(1) %pointer) gc "tenure" {
entry:
  %is_null = icmp eq ptr addrspace(1) %pointer, null
  br i1 %is_null, label %done, label %read
read:
  %loaded = load i64, ptr addrspace(1) %pointer
  br label %done
done:
  %value = phi i64 [ -1, %entry ], [ %loaded, %read ]
  call void @print(i64 %value)
  ret void
}

; The same for the reference in element %index of %array.
define void @show_at(ptr addrspace(1) %array, i64 %index) gc "tenure" {
  %slot = getelementptr ptr addrspace(1), ptr addrspace(1) %array, i64 %index
  %element = load ptr addrspace(1), ptr addrspace(1) %slot
  call void @show(ptr addrspace(1) %element)
  ret void
}

; The same for a reference in a root.
define void @show_root(ptr %root) gc "tenure" {
  %element = load ptr addrspace(1), ptr %root
  call void @show(ptr addrspace(1) %element)
  ret void
}

; Puts a new cell in a root, and collects.
define void @fill_root(ptr %root, i64 %value) gc "tenure" {
  %cell = call ptr addrspace(1) @cell(i64 %value)
  store ptr addrspace(1) %cell, ptr %root
  call void @safepoint()
  ret void
}
