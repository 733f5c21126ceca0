; Stores 10,000 cells into a ring of 20 slots, copies the ring, clears it, and sums the copy.

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare i32 @printf(ptr, ...)
declare void @semispace_report()

@cell = private constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
@array = private constant { ptr, [0 x [0 x ptr addrspace(1)]] } zeroinitializer, section "tenure.layout"
@format = private constant [5 x i8] c"%ld\0A\00"

define void @hand_over(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size) noinline gc "semispace" {
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) %to, ptr addrspace(1) elementtype(ptr addrspace(1)) %from, i64 %size, i1 false)
  call void @llvm.memset.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) %from, i8 0, i64 %size, i1 false)
  ret void
}

define i32 @main() gc "semispace" {
entry:
  %ring = call ptr addrspace(1) @tenure.alloc(ptr @array, i64 20)
  %copy = call ptr addrspace(1) @tenure.alloc(ptr @array, i64 20)
  br label %fill
fill:
  %i = phi i64 [ 0, %entry ], [ %next, %fill ]
  %cell = call ptr addrspace(1) @tenure.alloc(ptr @cell, i64 0)
  store i64 %i, ptr addrspace(1) %cell
  %index = urem i64 %i, 20
  %slot = getelementptr ptr addrspace(1), ptr addrspace(1) %ring, i64 %index
  store ptr addrspace(1) %cell, ptr addrspace(1) %slot
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 10000
  br i1 %more, label %fill, label %move
move:
  call void @hand_over(ptr addrspace(1) %copy, ptr addrspace(1) %ring, i64 160)
  br label %add
add:
  %j = phi i64 [ 0, %move ], [ %following, %add ]
  %sum = phi i64 [ 0, %move ], [ %total, %add ]
  %element = getelementptr ptr addrspace(1), ptr addrspace(1) %copy, i64 %j
  %kept = load ptr addrspace(1), ptr addrspace(1) %element
  %value = load i64, ptr addrspace(1) %kept
  %total = add i64 %sum, %value
  %following = add i64 %j, 1
  %again = icmp ult i64 %following, 20
  br i1 %again, label %add, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i64 %total)
  call void @semispace_report()
  ret i32 0
}
