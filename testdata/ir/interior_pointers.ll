; Pointers into the middle of objects: in registers, arguments, results and marked slots.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @count_from(i64, i64)
declare ptr addrspace(1) @old_array(i64)
declare void @safepoint() gc "tenure"
declare void @minor_collection() gc "tenure"
declare void @print(i64)
declare void @show(ptr addrspace(1))
declare void @show_at(ptr addrspace(1), i64)
declare void @show_root(ptr) gc "tenure"
declare ptr addrspace(1) @tenure.alloc(ptr, i64)

%Interior = type { [0 x ptr addrspace(1)], ptr addrspace(1) }
%Slice = type { %Interior, i64 }

@slice.layout = private constant { ptr, [0 x %Slice] } zeroinitializer, section "tenure.layout"
@bytes.layout = private constant { ptr, [0 x [0 x i8]] } zeroinitializer, section "tenure.layout"
@cursor = global %Interior zeroinitializer

; Walks from inside one of two arrays until it finds %wanted.
define i64 @search(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %first, i64 %wanted) noinline gc "tenure" {
entry:
  %x = getelementptr i8, ptr addrspace(1) %a, i64 8
  %y = getelementptr i8, ptr addrspace(1) %b, i64 16
  %start = select i1 %first, ptr addrspace(1) %x, ptr addrspace(1) %y
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %start, %entry ], [ %next, %loop ]
  call void @safepoint()
  %value = load i64, ptr addrspace(1) %at
  %next = getelementptr i8, ptr addrspace(1) %at, i64 8
  %found = icmp eq i64 %value, %wanted
  br i1 %found, label %done, label %loop
done:
  ret i64 %value
}

; Only a pointer one past the array keeps it alive.
define ptr addrspace(1) @last(ptr addrspace(1) %end) noinline gc "tenure" {
  call void @safepoint()
  %last = getelementptr i64, ptr addrspace(1) %end, i64 -1
  ret ptr addrspace(1) %last
}

define ptr addrspace(1) @step(ptr addrspace(1) %at) noinline gc "tenure" {
  call void @safepoint()
  %next = getelementptr i8, ptr addrspace(1) %at, i64 1
  ret ptr addrspace(1) %next
}

; The optimizer would like to hoist the address of %end.
define i64 @sum_of_distances(ptr addrspace(1) %start, ptr addrspace(1) %end) noinline gc "tenure" {
entry:
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %start, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %high = ptrtoint ptr addrspace(1) %end to i64
  %low = ptrtoint ptr addrspace(1) %at to i64
  %distance = sub i64 %high, %low
  %more = add i64 %sum, %distance
  %next = call ptr addrspace(1) @step(ptr addrspace(1) %at)
  %finished = icmp eq ptr addrspace(1) %next, %end
  br i1 %finished, label %done, label %loop
done:
  ret i64 %more
}

; Whether %address is where %object is now.
define i64 @is_at(ptr addrspace(1) %object, i64 %address) noinline gc "tenure" {
  %now = ptrtoint ptr addrspace(1) %object to i64
  %same = icmp eq i64 %now, %address
  %result = zext i1 %same to i64
  ret i64 %result
}

; Counts the rounds in which the address is fresh.
define i64 @address_in_loop(ptr addrspace(1) %object) noinline gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %count = phi i64 [ 0, %entry ], [ %more, %loop ]
  %address = ptrtoint ptr addrspace(1) %object to i64
  %fresh = call i64 @is_at(ptr addrspace(1) %object, i64 %address)
  %more = add i64 %count, %fresh
  call void @safepoint()
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 40
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}

; With no safepoint in between, a raw address is good, and the store still needs its barrier.
define void @store_through_raw(ptr addrspace(1) %array, ptr addrspace(1) %value) noinline gc "tenure" {
  %raw = addrspacecast ptr addrspace(1) %array to ptr
  %slot = getelementptr ptr addrspace(1), ptr %raw, i64 1
  store ptr addrspace(1) %value, ptr %slot
  ret void
}

define void @aim(ptr addrspace(1) %slice, i64 %first, i64 %length, i64 %offset) noinline gc "tenure" {
  %words = call ptr addrspace(1) @count_from(i64 %first, i64 %length)
  %inside = getelementptr i8, ptr addrspace(1) %words, i64 %offset
  %slot = getelementptr %Slice, ptr addrspace(1) %slice, i64 0, i32 0, i32 1
  store ptr addrspace(1) %inside, ptr addrspace(1) %slot
  ret void
}

define void @show_aim(ptr addrspace(1) %slice, i64 %offset) noinline gc "tenure" {
  call void @minor_collection()
  call void @safepoint()
  %inside = load ptr addrspace(1), ptr addrspace(1) %slice
  %word = getelementptr i8, ptr addrspace(1) %inside, i64 %offset
  call void @show(ptr addrspace(1) %word)
  ret void
}

define i32 @main() gc "tenure" {
  %a = call ptr addrspace(1) @count_from(i64 100, i64 4)
  %b = call ptr addrspace(1) @count_from(i64 -4, i64 8)
  %found = call i64 @search(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 false, i64 1)
  call void @print(i64 %found)

  %words = call ptr addrspace(1) @count_from(i64 0, i64 3)
  %end = getelementptr i64, ptr addrspace(1) %words, i64 3
  %last = call ptr addrspace(1) @last(ptr addrspace(1) %end)
  call void @show(ptr addrspace(1) %last)

  %text = call ptr addrspace(1) @tenure.alloc(ptr @bytes.layout, i64 9)
  %text.start = getelementptr i8, ptr addrspace(1) %text, i64 1
  %text.end = getelementptr i8, ptr addrspace(1) %text, i64 9
  %sum = call i64 @sum_of_distances(ptr addrspace(1) %text.start, ptr addrspace(1) %text.end)
  call void @print(i64 %sum)

  %moving = call ptr addrspace(1) @cell(i64 0)
  %rounds = call i64 @address_in_loop(ptr addrspace(1) %moving)
  call void @print(i64 %rounds)

  %old = call ptr addrspace(1) @old_array(i64 2)
  %three = call ptr addrspace(1) @cell(i64 3)
  call void @store_through_raw(ptr addrspace(1) %old, ptr addrspace(1) %three)
  call void @minor_collection()
  call void @show_at(ptr addrspace(1) %old, i64 1)

  ; A young slice, then an old one; at an odd byte; one past the end; into a large array.
  %slice = call ptr addrspace(1) @tenure.alloc(ptr @slice.layout, i64 0)
  call void @aim(ptr addrspace(1) %slice, i64 2, i64 4, i64 16)
  call void @show_aim(ptr addrspace(1) %slice, i64 0)
  call void @aim(ptr addrspace(1) %slice, i64 4, i64 4, i64 11)
  call void @show_aim(ptr addrspace(1) %slice, i64 -3)
  call void @aim(ptr addrspace(1) %slice, i64 3, i64 4, i64 32)
  call void @show_aim(ptr addrspace(1) %slice, i64 -8)
  call void @aim(ptr addrspace(1) %slice, i64 0, i64 50000, i64 392000)
  call void @show_aim(ptr addrspace(1) %slice, i64 0)

  %fresh = call ptr addrspace(1) @count_from(i64 6, i64 2)
  %second = getelementptr i64, ptr addrspace(1) %fresh, i64 1
  store ptr addrspace(1) %second, ptr @cursor
  call void @safepoint()
  call void @show_root(ptr @cursor)
  ret i32 0
}
