; Young objects that only an old one refers to. They are lost without the store barrier.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @old_array(i64)
declare void @safepoint() gc "tenure"
declare void @minor_collection() gc "tenure"
declare void @show_at(ptr addrspace(1), i64)
declare ptr addrspace(1) @tenure.alloc(ptr, i64)

%Box = type { ptr addrspace(1) }

@box.layout = private constant { ptr, [0 x %Box] } zeroinitializer, section "tenure.layout"
@array.layout = private constant { ptr, [0 x [0 x ptr addrspace(1)]] } zeroinitializer, section "tenure.layout"

define void @store_new(ptr addrspace(1) %old, i64 %index, i64 %value) noinline gc "tenure" {
  %young = call ptr addrspace(1) @cell(i64 %value)
  %slot = getelementptr ptr addrspace(1), ptr addrspace(1) %old, i64 %index
  store ptr addrspace(1) %young, ptr addrspace(1) %slot
  ret void
}

; The box is new, but a safepoint has passed.
define ptr addrspace(1) @no_longer_young() noinline gc "tenure" {
  %box = call ptr addrspace(1) @tenure.alloc(ptr @box.layout, i64 0)
  call void @safepoint()
  %young = call ptr addrspace(1) @cell(i64 3)
  store ptr addrspace(1) %young, ptr addrspace(1) %box
  ret ptr addrspace(1) %box
}

; The array is new, but too large for the nursery.
define ptr addrspace(1) @born_old() noinline gc "tenure" {
  %young = call ptr addrspace(1) @cell(i64 4)
  %array = call ptr addrspace(1) @tenure.alloc(ptr @array.layout, i64 40000)
  store ptr addrspace(1) %young, ptr addrspace(1) %array
  ret ptr addrspace(1) %array
}

define i32 @main() gc "tenure" {
  %old = call ptr addrspace(1) @old_array(i64 200)
  call void @store_new(ptr addrspace(1) %old, i64 0, i64 1)
  call void @store_new(ptr addrspace(1) %old, i64 199, i64 2)
  call void @minor_collection()
  call void @show_at(ptr addrspace(1) %old, i64 0)
  call void @show_at(ptr addrspace(1) %old, i64 199)

  %box = call ptr addrspace(1) @no_longer_young()
  call void @minor_collection()
  call void @show_at(ptr addrspace(1) %box, i64 0)

  %large = call ptr addrspace(1) @born_old()
  call void @minor_collection()
  call void @show_at(ptr addrspace(1) %large, i64 0)
  ret i32 0
}
