; References in local variables, as a C compiler leaves them before it optimizes.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @count_from(i64, i64)
declare ptr addrspace(1) @old_array(i64)
declare void @safepoint() gc "tenure"
declare void @minor_collection() gc "tenure"
declare void @print(i64)
declare void @show(ptr addrspace(1))
declare void @show_at(ptr addrspace(1), i64)
declare void @show_root(ptr) gc "tenure"
declare void @fill_root(ptr, i64) gc "tenure"
declare ptr addrspace(1) @tenure.alloc(ptr, i64)

%One = type { ptr addrspace(1) }
%union.Value = type { i64 }
%Machine = type { [4 x i64], [8 x %One] }

@machine.layout = private constant { ptr, [0 x %Machine] } zeroinitializer, section "tenure.layout"

define internal void @starts_with_a_lifetime() noinline gc "tenure" {
  %slot = alloca ptr addrspace(1)
  call void @llvm.lifetime.start.p0(i64 8, ptr %slot)
  call void @fill_root(ptr %slot, i64 1)
  call void @show_root(ptr %slot)
  call void @llvm.lifetime.end.p0(i64 8, ptr %slot)
  ret void
}

; The inliner would copy the argument as an integer.
define internal void @keep(ptr byval(%One) %copy, ptr %root) alwaysinline gc "tenure" {
  store ptr addrspace(1) null, ptr %root
  call void @safepoint()
  call void @llvm.memcpy.p0.p0.i64(ptr %root, ptr %copy, i64 8, i1 false)
  ret void
}

define void @by_value(ptr %root) noinline gc "tenure" {
  call void @keep(ptr byval(%One) %root, ptr %root)
  ret void
}

; With the index taken as zero, stack[top - 1] would lie in the registers.
define ptr addrspace(1) @replace_top(i64 %top) noinline gc "tenure" {
  %machine = call ptr addrspace(1) @tenure.alloc(ptr @machine.layout, i64 0)
  %from = call ptr addrspace(1) @old_array(i64 1)
  %three = call ptr addrspace(1) @cell(i64 3)
  store ptr addrspace(1) %three, ptr addrspace(1) %from
  %stack = getelementptr %Machine, ptr addrspace(1) %machine, i64 0, i32 1
  %end = getelementptr %One, ptr addrspace(1) %stack, i64 %top
  %last = getelementptr %One, ptr addrspace(1) %end, i64 -1
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %last, ptr addrspace(1) %from, i64 8, i1 false)
  ret ptr addrspace(1) %machine
}

define void @unions() noinline gc "tenure" {
  %a = alloca %union.Value
  %b = alloca %union.Value
  %c = alloca %union.Value
  %four = call ptr addrspace(1) @cell(i64 4)
  store ptr addrspace(1) %four, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  store i64 0, ptr %a
  call void @safepoint()
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 8, i1 false)
  %again = load ptr addrspace(1), ptr %c
  call void @show(ptr addrspace(1) %again)
  ret void
}

define void @through_words(ptr addrspace(1) %array) noinline gc "tenure" {
  %words = alloca [2 x i64]
  call void @llvm.memcpy.p0.p1.i64(ptr %words, ptr addrspace(1) %array, i64 16, i1 false)
  call void @safepoint()
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %array, ptr %words, i64 16, i1 false)
  ret void
}

; At -O2 the loop becomes a copy, and nothing shows any more that the slot holds references.
define void @gather(ptr addrspace(1) noalias %array, i64 %count) noinline gc "tenure" {
entry:
  %slot = alloca { i64, double, i64 }
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %array, i64 %i
  %to = getelementptr inbounds ptr addrspace(1), ptr %slot, i64 %i
  %element = load ptr addrspace(1), ptr addrspace(1) %from
  store ptr addrspace(1) %element, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  call void @safepoint()
  call void @show_root(ptr %slot)
  ret void
}

define void @stray(i64 %distance) noinline gc "tenure" {
  %local = alloca ptr addrspace(1)
  %words = call ptr addrspace(1) @count_from(i64 7, i64 1)
  %far = getelementptr i64, ptr addrspace(1) %words, i64 %distance
  store ptr addrspace(1) %far, ptr %local
  call void @safepoint()
  %again = load ptr addrspace(1), ptr %local
  %near = getelementptr i64, ptr addrspace(1) %again, i64 4000
  call void @show(ptr addrspace(1) %near)
  ret void
}

define ptr addrspace(1) @end_of(ptr addrspace(1) %words) noinline gc "tenure" {
  call void @safepoint()
  %end = getelementptr i64, ptr addrspace(1) %words, i64 2
  ret ptr addrspace(1) %end
}

; The first address is taken before the object moves.
define void @difference() noinline gc "tenure" {
  %words = call ptr addrspace(1) @count_from(i64 0, i64 2)
  %raw = addrspacecast ptr addrspace(1) %words to ptr
  %start = ptrtoint ptr %raw to i64
  %second = add i64 %start, 8
  %end = call ptr addrspace(1) @end_of(ptr addrspace(1) %words)
  %limit = ptrtoint ptr addrspace(1) %end to i64
  %rest = sub i64 %limit, %second
  call void @print(i64 %rest)
  ret void
}

; The optimizer turns this into bits + 2.
define ptr addrspace(1) @increment(ptr addrspace(1) %value) noinline gc "tenure" {
  %bits = ptrtoint ptr addrspace(1) %value to i64
  %is_number = trunc i64 %bits to i1
  br i1 %is_number, label %number, label %other
number:
  %n = ashr i64 %bits, 1
  call void @safepoint()
  %more = add i64 %n, 1
  %shifted = shl i64 %more, 1
  %tagged = or i64 %shifted, 1
  %result = inttoptr i64 %tagged to ptr addrspace(1)
  ret ptr addrspace(1) %result
other:
  ret ptr addrspace(1) null
}

define void @put(ptr addrspace(1) %array, ptr addrspace(1) %value) noinline optnone gc "tenure" {
  store ptr addrspace(1) %value, ptr addrspace(1) %array
  ret void
}

; The register of the second argument still holds an interior pointer.
define void @never_set(ptr addrspace(1) %array, ptr addrspace(1) %inside) noinline gc "tenure" {
  %local = alloca ptr addrspace(1)
  %unset = load ptr addrspace(1), ptr %local
  call void @put(ptr addrspace(1) %array, ptr addrspace(1) %unset)
  call void @show_at(ptr addrspace(1) %array, i64 0)
  ret void
}

define i32 @main() gc "tenure" {
  %root = alloca ptr addrspace(1)
  call void @starts_with_a_lifetime()
  %two = call ptr addrspace(1) @cell(i64 2)
  store ptr addrspace(1) %two, ptr %root
  call void @by_value(ptr %root)
  call void @show_root(ptr %root)
  %machine = call ptr addrspace(1) @replace_top(i64 2)
  call void @minor_collection()
  call void @show_at(ptr addrspace(1) %machine, i64 5)
  call void @unions()

  %array = call ptr addrspace(1) @old_array(i64 2)
  %five = call ptr addrspace(1) @cell(i64 5)
  store ptr addrspace(1) %five, ptr addrspace(1) %array
  call void @through_words(ptr addrspace(1) %array)
  call void @show_at(ptr addrspace(1) %array, i64 0)
  %six = call ptr addrspace(1) @cell(i64 6)
  store ptr addrspace(1) %six, ptr addrspace(1) %array
  call void @gather(ptr addrspace(1) %array, i64 2)
  call void @stray(i64 -4000)
  call void @difference()

  %nine = call ptr addrspace(1) @increment(ptr addrspace(1) inttoptr (i64 17 to ptr addrspace(1)))
  %bits = ptrtoint ptr addrspace(1) %nine to i64
  %number = ashr i64 %bits, 1
  call void @print(i64 %number)
  %words = call ptr addrspace(1) @count_from(i64 0, i64 4)
  %inside = getelementptr i64, ptr addrspace(1) %words, i64 2
  call void @never_set(ptr addrspace(1) %array, ptr addrspace(1) %inside)
  ret i32 0
}
