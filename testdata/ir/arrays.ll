; Makes and checks the arrays of loops.ll and copies.ll.

declare ptr addrspace(1) @cell(i64)
declare void @safepoint() gc "tenure"
declare void @minor_collection() gc "tenure"
declare void @print(i64)
declare ptr addrspace(1) @tenure.alloc(ptr, i64)

@references = private constant { ptr, [0 x [0 x ptr addrspace(1)]] } zeroinitializer, section "tenure.layout"
@pairs = private constant { ptr, [0 x [0 x { ptr addrspace(1), i64 }]] } zeroinitializer, section "tenure.layout"
@numbers = private constant { ptr, [0 x [0 x i64]] } zeroinitializer, section "tenure.layout"

; An array of 64 words. Word i has the number %first + i: in a cell if i is a multiple of %period and
; %period is 1 or 2, and else by itself.
define ptr addrspace(1) @make(i64 %period, i64 %first) noinline gc "tenure" {
entry:
  %is_references = icmp eq i64 %period, 1
  %is_pairs = icmp eq i64 %period, 2
  %other = select i1 %is_pairs, ptr @pairs, ptr @numbers
  %layout = select i1 %is_references, ptr @references, ptr %other
  %count = select i1 %is_pairs, i64 32, i64 64
  %array = call ptr addrspace(1) @tenure.alloc(ptr %layout, i64 %count)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %stored ]
  %value = add i64 %first, %i
  %slot = getelementptr i64, ptr addrspace(1) %array, i64 %i
  %is_cell = call i1 @is_cell(i64 %period, i64 %i)
  br i1 %is_cell, label %cell, label %number
cell:
  %cell.value = call ptr addrspace(1) @cell(i64 %value)
  store ptr addrspace(1) %cell.value, ptr addrspace(1) %slot
  br label %stored
number:
  store i64 %value, ptr addrspace(1) %slot
  br label %stored
stored:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret ptr addrspace(1) %array
}

define i1 @is_cell(i64 %period, i64 %index) {
  %phase = urem i64 %index, %period
  %on_period = icmp eq i64 %phase, 0
  %has_cells = icmp ult i64 %period, 3
  %result = and i1 %on_period, %has_cells
  ret i1 %result
}

; An old target that counts from 100.
define ptr addrspace(1) @target(i64 %period) gc "tenure" {
  %array = call ptr addrspace(1) @make(i64 %period, i64 100)
  call void @safepoint()
  ret ptr addrspace(1) %array
}

; After a minor collection, prints the sum of (i + 1) times the number of word i, with 0 for null.
define void @report(ptr addrspace(1) %array, i64 %period) noinline gc "tenure" {
entry:
  call void @minor_collection()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %add ]
  %sum = phi i64 [ 0, %entry ], [ %total, %add ]
  %slot = getelementptr i64, ptr addrspace(1) %array, i64 %i
  %is_cell = call i1 @is_cell(i64 %period, i64 %i)
  br i1 %is_cell, label %cell, label %read
cell:
  %reference = load ptr addrspace(1), ptr addrspace(1) %slot
  %is_null = icmp eq ptr addrspace(1) %reference, null
  br i1 %is_null, label %add, label %read
read:
  %source = phi ptr addrspace(1) [ %slot, %loop ], [ %reference, %cell ]
  %number = load i64, ptr addrspace(1) %source
  br label %add
add:
  %value = phi i64 [ 0, %cell ], [ %number, %read ]
  %next = add i64 %i, 1
  %term = mul i64 %value, %next
  %total = add i64 %sum, %term
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %done
done:
  call void @print(i64 %total)
  ret void
}

; IR can define a function whose name starts with "llvm." only by the name of its symbol.
@llvm.used = appending global [1 x ptr] [ptr @"\01llvm.gcx.copy"], section "llvm.metadata"
define void @"\01llvm.gcx.copy"(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size) "gc-leaf-function" gc "tenure" {
  call void @gcx_copy(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size)
  ret void
}

define void @gcx_copy(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size) "gc-leaf-function" gc "tenure" {
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size, i1 false)
  ret void
}
