; RUN: not tenure check %s 2>&1 | FileCheck %s --implicit-check-not=error:

%Node = type { i64, ptr addrspace(1) }

@node = constant { ptr, [0 x %Node] } zeroinitializer, section "tenure.layout"
@number = global i64 0
@numbers = global [4 x i64] zeroinitializer
@root = global ptr addrspace(1) null

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare ptr @tenure.alloc_block(ptr, i64)
declare ptr @malloc(i64)

; CHECK: in function 'as_integer': error: a reference is stored as plain bytes, where the collector cannot update it
; CHECK: note: it is turned into bytes here
define void @as_integer(ptr addrspace(1) %object, ptr addrspace(1) %p) gc "tenure" {
  %i = ptrtoint ptr addrspace(1) %p to i64
  %slot = getelementptr { i64, ptr addrspace(1) }, ptr addrspace(1) %object, i64 0, i32 1
  store i64 %i, ptr addrspace(1) %slot
  ; Elsewhere it is a number, and its object stays in place.
  store i64 %i, ptr addrspace(1) %object
  ret void
}

; CHECK: in function 'in_plain_global': error: a reference is stored as plain bytes: the type of this memory has none at offset 0
define void @in_plain_global(ptr addrspace(1) %p) gc "tenure" {
  store ptr addrspace(1) %p, ptr @number
  ret void
}

; CHECK: in function 'in_plain_field': error: a reference is stored as plain bytes: the type
define ptr addrspace(1) @in_plain_field(ptr addrspace(1) %p) gc "tenure" {
  %node = call ptr addrspace(1) @tenure.alloc(ptr @node, i64 0)
  store ptr addrspace(1) %p, ptr addrspace(1) %node
  ret ptr addrspace(1) %node
}

; CHECK: in function 'in_malloc': error: a reference is stored as plain bytes, in memory from malloc{{.*}} tenure.alloc_block
define void @in_malloc(ptr addrspace(1) %p) gc "tenure" {
  %memory = call ptr @malloc(i64 8)
  store ptr addrspace(1) %p, ptr %memory
  ret void
}

; CHECK: in function 'by_copy': error: references are stored as plain bytes, by a copy
define void @by_copy() gc "tenure" {
  call void @llvm.memcpy.p0.p0.i64(ptr @numbers, ptr @root, i64 8, i1 false)
  ret void
}

; CHECK: in function 'no_barrier': error: a reference in an object is accessed through a raw pointer
define void @no_barrier(ptr addrspace(1) %object, ptr addrspace(1) %p, ptr %other, i1 %c) gc "tenure" {
  %raw = addrspacecast ptr addrspace(1) %object to ptr
  %slot = select i1 %c, ptr %raw, ptr %other
  store ptr addrspace(1) %p, ptr %slot
  ret void
}

; CHECK: in function 'not_a_layout': error: the first argument is not a layout
define ptr addrspace(1) @not_a_layout() gc "tenure" {
  %node = call ptr addrspace(1) @tenure.alloc(ptr @number, i64 0)
  ret ptr addrspace(1) %node
}

; CHECK: in function 'no_tail': error: this layout has no tail, so the count would be ignored
define ptr addrspace(1) @no_tail() gc "tenure" {
  %nodes = call ptr addrspace(1) @tenure.alloc(ptr @node, i64 10)
  ret ptr addrspace(1) %nodes
}

@literal = addrspace(1) constant i64 1

; CHECK: in function 'into_constant': error: the static object 'literal' is constant
define void @into_constant() gc "tenure" {
  store i64 2, ptr addrspace(1) @literal
  ret void
}

; CHECK: in function 'by_copy_to_malloc': error: references are stored as plain bytes, by a copy into memory from malloc{{.*}} tenure.alloc_block
define void @by_copy_to_malloc() gc "tenure" {
  %memory = call ptr @malloc(i64 8)
  call void @llvm.memcpy.p0.p0.i64(ptr %memory, ptr @root, i64 8, i1 false)
  ret void
}

; CHECK: in function 'in_plain_block_field': error: a reference is stored as plain bytes: the type
define void @in_plain_block_field(ptr addrspace(1) %p) gc "tenure" {
  %block = call ptr @tenure.alloc_block(ptr @node, i64 0)
  store ptr addrspace(1) %p, ptr %block
  ret void
}

; CHECK: in function 'block_with_no_tail': error: this layout has no tail
define ptr @block_with_no_tail() gc "tenure" {
  %nodes = call ptr @tenure.alloc_block(ptr @node, i64 10)
  ret ptr %nodes
}

; CHECK: in function 'native_block_of_no_layout': error: the first argument is not a layout
define ptr @native_block_of_no_layout() {
  %block = call ptr @tenure.alloc_block(ptr @number, i64 0)
  ret ptr %block
}

; This is fine.

define void @hashed(ptr addrspace(1) %p) gc "tenure" {
  %i = ptrtoint ptr addrspace(1) %p to i64
  %hash = lshr i64 %i, 3
  store i64 %hash, ptr @number
  ret void
}
