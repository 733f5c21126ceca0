; Layouts of each shape, all given to the allocation at run time.

declare ptr addrspace(1) @cell(i64)
declare void @safepoint() gc "tenure"
declare void @minor_collection() gc "tenure"
declare void @print(i64)
declare void @show_at(ptr addrspace(1), i64)
declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare i64 @tenure.length(ptr addrspace(1))
declare ptr @tenure.word(ptr addrspace(1))
declare ptr @tenure.layout(ptr addrspace(1))

%Empty = type {}
%Tail = type { ptr addrspace(1), i8, [0 x { i32, ptr addrspace(1) }] }
%Wide = type { [70 x i64], ptr addrspace(1) }
%Aligned = type { ptr addrspace(1), <8 x i64> }
%Grid = type { [3 x { [4 x ptr addrspace(1)], i64 }] }

@empty = constant { ptr, [0 x %Empty] } zeroinitializer, section "tenure.layout"
@tail = constant { ptr, [0 x %Tail] } zeroinitializer, section "tenure.layout"
@wide = constant { ptr, [0 x %Wide] } zeroinitializer, section "tenure.layout"
@aligned = constant { ptr, [0 x %Aligned] } zeroinitializer, section "tenure.layout"
@grid = constant { ptr, [0 x %Grid] } { ptr inttoptr (i64 77 to ptr), [0 x %Grid] zeroinitializer }, section "tenure.layout"

define ptr addrspace(1) @new(ptr %layout, i64 %count) noinline optnone gc "tenure" {
  %object = call ptr addrspace(1) @tenure.alloc(ptr %layout, i64 %count)
  ret ptr addrspace(1) %object
}

; Makes an object, and prints word %index before and after a cell of %value goes there and moves. Then
; prints the object's length.
define ptr addrspace(1) @exercise(ptr %layout, i64 %count, i64 %index, i64 %value) noinline gc "tenure" {
  %object = call ptr addrspace(1) @new(ptr %layout, i64 %count)
  call void @show_at(ptr addrspace(1) %object, i64 %index)
  %cell = call ptr addrspace(1) @cell(i64 %value)
  %slot = getelementptr ptr addrspace(1), ptr addrspace(1) %object, i64 %index
  store ptr addrspace(1) %cell, ptr addrspace(1) %slot
  call void @minor_collection()
  call void @safepoint()
  call void @show_at(ptr addrspace(1) %object, i64 %index)
  %length = call i64 @tenure.length(ptr addrspace(1) %object)
  call void @print(i64 %length)
  ret ptr addrspace(1) %object
}

define void @print_flag(i1 %flag) {
  %wide = zext i1 %flag to i64
  call void @print(i64 %wide)
  ret void
}

define i32 @main() gc "tenure" {
  call ptr addrspace(1) @exercise(ptr @tail, i64 0, i64 0, i64 1)
  call ptr addrspace(1) @exercise(ptr @tail, i64 3, i64 7, i64 2)
  call ptr addrspace(1) @exercise(ptr @tail, i64 1000, i64 2001, i64 3)
  call ptr addrspace(1) @exercise(ptr @tail, i64 30000, i64 60001, i64 4)
  call ptr addrspace(1) @exercise(ptr @wide, i64 9, i64 70, i64 5)

  %aligned = call ptr addrspace(1) @exercise(ptr @aligned, i64 0, i64 0, i64 6)
  %address = ptrtoint ptr addrspace(1) %aligned to i64
  %misalignment = and i64 %address, 63
  call void @print(i64 %misalignment)

  %grid = call ptr addrspace(1) @exercise(ptr @grid, i64 0, i64 13, i64 7)
  %word = call ptr @tenure.word(ptr addrspace(1) %grid)
  %number = ptrtoint ptr %word to i64
  call void @print(i64 %number)
  %layout = call ptr @tenure.layout(ptr addrspace(1) %grid)
  %is_grid = icmp eq ptr %layout, @grid
  call void @print_flag(i1 %is_grid)

  ; Objects of no size stay distinct.
  %a = call ptr addrspace(1) @new(ptr @empty, i64 0)
  %b = call ptr addrspace(1) @new(ptr @empty, i64 0)
  call void @safepoint()
  %same = icmp eq ptr addrspace(1) %a, %b
  call void @print_flag(i1 %same)
  ret i32 0
}
