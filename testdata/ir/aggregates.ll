; References inside struct and array values, and results too large for registers.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @count_from(i64, i64)
declare void @safepoint() gc "tenure"
declare void @minor_collection() gc "tenure"
declare void @print(i64)
declare void @show(ptr addrspace(1))
declare ptr addrspace(1) @tenure.alloc(ptr, i64)

%Pair = type { ptr addrspace(1), i64 }
%Nest = type { i8, [2 x %Pair], <2 x ptr addrspace(1)> }
%Many = type { [5 x ptr addrspace(1)], [10 x i64] }

@nest.layout = private constant { ptr, [0 x %Nest] } zeroinitializer, section "tenure.layout"

define %Pair @make(i64 %n) noinline gc "tenure" {
  %cell = call ptr addrspace(1) @cell(i64 %n)
  %half = insertvalue %Pair poison, ptr addrspace(1) %cell, 0
  %pair = insertvalue %Pair %half, i64 %n, 1
  ret %Pair %pair
}

define ptr addrspace(1) @extract_after() noinline gc "tenure" {
  %pair = call %Pair @make(i64 1)
  call void @safepoint()
  %cell = extractvalue %Pair %pair, 0
  ret ptr addrspace(1) %cell
}

define ptr addrspace(1) @extract_before() noinline gc "tenure" {
  %pair = call %Pair @make(i64 2)
  %cell = extractvalue %Pair %pair, 0
  call void @safepoint()
  ret ptr addrspace(1) %cell
}

define %Pair @live(%Pair %pair) noinline gc "tenure" {
  call void @safepoint()
  ret %Pair %pair
}

; The pointer in the aggregate is far outside its object, so only its base can move it.
define ptr addrspace(1) @derived(ptr addrspace(1) %words, i64 %distance) noinline gc "tenure" {
  %far = getelementptr i8, ptr addrspace(1) %words, i64 %distance
  %pair = insertvalue %Pair poison, ptr addrspace(1) %far, 0
  call void @safepoint()
  %moved = extractvalue %Pair %pair, 0
  %near = getelementptr i8, ptr addrspace(1) %moved, i64 -100000
  ret ptr addrspace(1) %near
}

; Swaps two pairs %times times, and gives the first.
define %Pair @swap(%Pair %left, %Pair %right, i64 %times) noinline gc "tenure" {
entry:
  br label %loop
loop:
  %a = phi %Pair [ %left, %entry ], [ %b, %loop ]
  %b = phi %Pair [ %right, %entry ], [ %a, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %odd = trunc i64 %i to i1
  %chosen = select i1 %odd, %Pair %a, %Pair zeroinitializer
  %frozen = freeze %Pair %chosen
  call void @safepoint()
  %next = add i64 %i, 1
  %more = icmp ult i64 %i, %times
  br i1 %more, label %loop, label %done
done:
  ret %Pair %frozen
}

define [10 x i64] @ten() noinline gc "tenure" {
  call void @safepoint()
  ret [10 x i64] [i64 0, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9]
}

define %Many @many(ptr addrspace(1) %last) noinline gc "tenure" {
  %numbers = call [10 x i64] @ten()
  %half = insertvalue %Many zeroinitializer, [10 x i64] %numbers, 1
  %many = insertvalue %Many %half, ptr addrspace(1) %last, 0, 4
  ret %Many %many
}

define void @put(ptr addrspace(1) %object, %Nest %value) noinline gc "tenure" {
  store %Nest %value, ptr addrspace(1) %object
  ret void
}

define %Nest @get(ptr addrspace(1) %object) noinline gc "tenure" {
  %value = load %Nest, ptr addrspace(1) %object
  call void @safepoint()
  ret %Nest %value
}

define void @show_pair(%Pair %pair) gc "tenure" {
  %cell = extractvalue %Pair %pair, 0
  call void @show(ptr addrspace(1) %cell)
  ret void
}

define i32 @main() gc "tenure" {
  %one = call ptr addrspace(1) @extract_after()
  call void @show(ptr addrspace(1) %one)
  %two = call ptr addrspace(1) @extract_before()
  call void @show(ptr addrspace(1) %two)
  %three = call %Pair @make(i64 3)
  %kept = call %Pair @live(%Pair %three)
  call void @show_pair(%Pair %kept)
  %words = call ptr addrspace(1) @count_from(i64 1, i64 8)
  %four = call ptr addrspace(1) @derived(ptr addrspace(1) %words, i64 100024)
  call void @show(ptr addrspace(1) %four)
  %five = call %Pair @make(i64 5)
  %swapped = call %Pair @swap(%Pair %kept, %Pair %five, i64 3)
  call void @show_pair(%Pair %swapped)

  %six = call ptr addrspace(1) @cell(i64 6)
  %many = call %Many @many(ptr addrspace(1) %six)
  call void @safepoint()
  %last = extractvalue %Many %many, 0, 4
  call void @show(ptr addrspace(1) %last)
  %seven = extractvalue %Many %many, 1, 7
  call void @print(i64 %seven)

  %object = call ptr addrspace(1) @tenure.alloc(ptr @nest.layout, i64 0)
  call void @safepoint()
  %eight = call %Pair @make(i64 8)
  %nine = call ptr addrspace(1) @cell(i64 9)
  %lanes = insertelement <2 x ptr addrspace(1)> zeroinitializer, ptr addrspace(1) %nine, i32 1
  %half = insertvalue %Nest zeroinitializer, %Pair %eight, 1, 1
  %nest = insertvalue %Nest %half, <2 x ptr addrspace(1)> %lanes, 2
  call void @put(ptr addrspace(1) %object, %Nest %nest)
  call void @minor_collection()
  %back = call %Nest @get(ptr addrspace(1) %object)
  %inner = extractvalue %Nest %back, 1, 1
  call void @safepoint()
  call void @show_pair(%Pair %inner)
  %vector = extractvalue %Nest %back, 2
  %lane = extractelement <2 x ptr addrspace(1)> %vector, i32 1
  call void @show(ptr addrspace(1) %lane)
  ret i32 0
}
